import { piecesOf, type SavedFile } from '../saved-file.js';
import { plainLines } from './json-lines.js';

/** The rest of a longer line is skipped. */
export const MAX_LINE_LENGTH = 2 ** 20;

/** A log as blocks of plain lines, each of which ends in a line feed. */
export async function* blocksOf(file: SavedFile, onRead?: (bytes: number) => void): AsyncGenerator<string> {
  let unfinished = '';
  for await (const text of piecesOf(file, onRead)) {
    const start = text.indexOf('\n') + 1;
    unfinished += text.slice(0, Math.min(start > 0 ? start - 1 : text.length, MAX_LINE_LENGTH - unfinished.length));
    if (start === 0) continue;
    const end = text.lastIndexOf('\n') + 1;
    // Two blocks, since joining them would copy the large one.
    yield plainLines(`${unfinished}\n`);
    yield plainLines(text.slice(start, end));
    unfinished = text.slice(end);
  }
  yield plainLines(`${unfinished}\n`);
}
