import type { Statistics, Summary } from '../../model/queries.js';
import { PERCENTILES, percentileOfRanks, statisticsOf } from '../../model/statistics.js';
import { greatest } from '../rollup/block.js';
import { Digest, MEASURES } from '../rollup/digest.js';
import type { Distribution } from '../rollup/distribution.js';
import { MEASURED, type Measured, RowFigures } from '../rollup/figures.js';
import { cover, DIGEST_LEVEL } from '../rollup/tree.js';
import type { Span, Store } from '../store/store.js';

/** As many as Flink keeps for its own percentiles. */
const EXACT_ROWS = 10_000;

export function readSummary(store: Store, job: number, span: Span): Summary {
  const digest = new Digest(new RowFigures(store, job));
  for (const piece of cover(store, job, span, { accept: () => true, lowestLevel: DIGEST_LEVEL })) {
    if ('rows' in piece) digest.addRows(piece.rows);
    else digest.addBlocks(piece.level, { from: piece.block.earliest, to: piece.block.earliest });
  }
  const counts = { ...countsOf(store, digest), missing: missingIn(store, job, span) };
  const exactPercentiles = counts.completed <= EXACT_ROWS;
  const statistics = exactPercentiles
    ? exactStatistics(completedRows(store, job, span, digest, counts.total))
    : digest.distributions.map(estimatedStatistics);
  const measures = Object.fromEntries(MEASURES.map((measure, index) => [measure, statistics[index]!]));
  return {
    counts,
    exactPercentiles,
    ...(measures as Pick<Summary, (typeof MEASURES)[number]>),
    failures: failuresOf(store, digest),
  };
}

function countsOf(store: Store, { tallies }: Digest): Omit<Summary['counts'], 'missing'> {
  const counts = { IN_PROGRESS: 0, COMPLETED: 0, FAILED: 0 };
  for (const [kind, { count }] of tallies) counts[store.kinds.get(kind).status] += count;
  const { IN_PROGRESS: inProgress, COMPLETED: completed, FAILED: failed } = counts;
  return { total: inProgress + completed + failed, inProgress, completed, failed };
}

const missingIn = (store: Store, job: number, { from, to }: Span): number =>
  store.value('SELECT sum(missing) FROM gaps WHERE job = ? AND until >= ? AND since <= ?', job, from, to) ?? 0;

/** Reading straight through is faster than an index, unless failures far outnumber the completed rows. */
function completedRows(store: Store, job: number, span: Span, digest: Digest, total: number): Measured[] {
  const isCompleted = (kind: number): boolean => store.kinds.get(kind).status === 'COMPLETED';
  if (total <= 2 * EXACT_ROWS) return new RowFigures(store, job).measured(span).filter(([kind]) => isCompleted(kind));
  const sql = `SELECT ${MEASURED} FROM checkpoints INDEXED BY checkpoints_by_kind
               WHERE job = ? AND kind = ? AND triggered_at BETWEEN ? AND ?`;
  return [...digest.tallies.keys()]
    .filter(isCompleted)
    .flatMap((kind) => store.tuples<Measured>(sql, job, kind, span.from, span.to));
}

function exactStatistics(rows: Measured[]): Statistics[] {
  const values = new Float64Array(rows.length);
  return MEASURES.map((_, measure) => {
    let count = 0;
    for (const row of rows) if (row[measure + 1] !== null) values[count++] = row[measure + 1]!;
    return statisticsOf(values.subarray(0, count));
  });
}

function estimatedStatistics(distribution: Distribution): Statistics {
  const { count, sum, min, max } = distribution;
  if (count === 0) return statisticsOf([]);
  const valueAt = distribution.ranking();
  const percentiles = Object.entries(PERCENTILES).map(([name, share]) => [
    name,
    percentileOfRanks(count, valueAt, share),
  ]);
  return { count, min, avg: sum / count, max, ...Object.fromEntries(percentiles) };
}

function failuresOf(store: Store, { tallies }: Digest): Summary['failures'] {
  const failures: Summary['failures'] = [];
  for (const [kind, { count, maxDuration }] of tallies) {
    if (store.kinds.get(kind).status !== 'FAILED') continue;
    const reason = store.kinds.get(kind).reason ?? 'UNKNOWN';
    const known = failures.find((failure) => failure.reason === reason);
    if (known)
      Object.assign(known, { count: known.count + count, maxDuration: greatest(known.maxDuration, maxDuration) });
    else failures.push({ reason, count, maxDuration });
  }
  return failures.sort((a, b) => b.count - a.count || a.reason.localeCompare(b.reason));
}
