import { type MessageKind, markerSearch, WORDING_BY_MARKER, type Wording } from './messages.js';
import { StackTrace } from './stack-trace.js';

export interface LogEntry {
  kind: MessageKind;
  /** The groups of its pattern, from 1. */
  fields: RegExpExecArray;
  /** Its line up to the marker: prefixes, stamp and logger, and for some messages their first words. */
  head: string;
  trace?: StackTrace;
}

/** Compose and kubectl mix the lines of several containers, and name the container on each. */
const CONTAINER = /^(?:[^\s:|]{1,120} {0,80}\||\[pod\/\S{1,300}\])/;
const MAX_HEAD_LENGTH = 8000;

/** Finds the entries that matter in blocks of whole lines. A stack trace may run from one block into the next. */
export class LogScanner {
  private readonly markers = markerSearch();
  private open: { entry: LogEntry; trace: StackTrace; container: string | undefined } | undefined;

  constructor(private readonly onEntry: (entry: LogEntry) => void) {}

  scan(block: string): void {
    let position = 0;
    this.markers.lastIndex = 0;
    for (let marker = this.markers.exec(block); marker; marker = this.markers.exec(block)) {
      const wording = WORDING_BY_MARKER.get(marker[0])!;
      wording.rest.lastIndex = this.markers.lastIndex;
      const fields = wording.rest.exec(block);
      if (!fields) continue;
      // Searching forward is several times quicker, and is enough where this line follows the last entry's.
      const onNextLine = block.indexOf('\n', position) > marker.index;
      const lineStart = onNextLine ? position : block.lastIndexOf('\n', marker.index) + 1;
      this.follow(block, position, lineStart);
      this.end();
      const head = block.slice(lineStart, marker.index);
      this.begin(wording, { kind: wording.kind, fields, head: head.slice(0, MAX_HEAD_LENGTH) });
      position = block.indexOf('\n', marker.index) + 1;
      this.markers.lastIndex = position;
    }
    this.follow(block, position, block.length);
  }

  /** Hands over the entry whose stack trace was still being read. */
  end(): void {
    if (!this.open) return;
    const { entry, trace } = this.open;
    this.open = undefined;
    this.onEntry(trace.throwables.length > 0 ? { ...entry, trace } : entry);
  }

  private begin(wording: Wording, entry: LogEntry): void {
    if (wording.traced) this.open = { entry, trace: new StackTrace(), container: CONTAINER.exec(entry.head)?.[0] };
    else this.onEntry(entry);
  }

  private follow(block: string, from: number, to: number): void {
    for (let start = from; this.open && start < to; ) {
      const end = block.indexOf('\n', start);
      const line = block.slice(start, end);
      start = end + 1;
      const container = this.open.container && CONTAINER.exec(line)?.[0];
      if (container && container !== this.open.container) continue;
      if (!this.open.trace.take(line)) this.end();
    }
  }
}
