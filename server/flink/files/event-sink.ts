import type { RunEvent, SourceEvent } from '../../model/events.js';

/** Takes what the readers learn. */
export interface EventSink {
  /** A log may name its job only at the end, so these are recorded before all others, whenever they come. */
  open(event: RunEvent): void;
  add(event: SourceEvent): void;
}
