import { Packer, Unpacker } from '../store/packing.js';
import type { Span } from '../store/store.js';
import { greatest } from './block.js';
import { Distribution } from './distribution.js';
import type { RowFigures } from './figures.js';

/** In the order of the columns of `Measured`, and of the stored format. */
export const MEASURES = [
  'endToEndDuration',
  'checkpointedSize',
  'stateSize',
  'processedData',
  'persistedData',
] as const;

export interface Tally {
  count: number;
  maxDuration: number | undefined;
}

/** What a summary needs of some rows of one job: how many of each kind, and the completed ones' figures. */
export class Digest {
  readonly tallies = new Map<number, Tally>();
  readonly distributions = MEASURES.map(() => new Distribution());
  readonly #rows: RowFigures;

  constructor(rows: RowFigures) {
    this.#rows = rows;
  }

  addRows(span: Span): void {
    for (const row of this.#rows.measured(span)) {
      this.#tally(row[0], 1, row[1] ?? undefined);
      if (this.#rows.store.kinds.get(row[0]).status !== 'COMPLETED') continue;
      for (let measure = 0; measure < MEASURES.length; measure++) {
        const value = row[measure + 1] as number | null;
        if (value !== null) this.distributions[measure]!.add(value);
      }
    }
  }

  /** Adds the stored digests of the level's blocks that begin in the span. */
  addBlocks(level: number, { from, to }: Span): void {
    const digests = this.#rows.store.values<Buffer>(
      'SELECT digest FROM digests WHERE job = ? AND level = ? AND earliest BETWEEN ? AND ?',
      this.#rows.job,
      level,
      from,
      to,
    );
    for (const bytes of digests) {
      const packed = new Unpacker(bytes);
      for (const distribution of this.distributions) distribution.addPacked(packed);
      while (!packed.done) this.#tally(packed.number(), packed.number(), packed.figure());
    }
  }

  pack(): Buffer {
    const packer = new Packer();
    for (const distribution of this.distributions) distribution.pack(packer);
    for (const [kind, { count, maxDuration }] of this.tallies) {
      for (const figure of [kind, count, maxDuration]) packer.put(figure);
    }
    return packer.bytes();
  }

  #tally(kind: number, count: number, maxDuration: number | undefined): void {
    const tally = this.tallies.get(kind);
    if (tally) {
      tally.count += count;
      tally.maxDuration = greatest(tally.maxDuration, maxDuration);
    } else {
      this.tallies.set(kind, { count, maxDuration });
    }
  }
}
