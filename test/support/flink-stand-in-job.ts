import { randomBytes } from 'node:crypto';

export interface JobOptions {
  id?: string;
  name?: string;
  operators?: number;
  parallelism?: number;
  /** As its configuration reports it. */
  intervalMs?: number;
  /** It also checkpoints by itself at that interval, the first time this long after its start. */
  firstAfterMs?: number;
  /** How long it has already been running. */
  ageMs?: number;
  /** Its ids go on from here. */
  restoredFrom?: number;
  /** How far the JobManager's clock is ahead. */
  skewMs?: number;
}

export interface TakenCheckpoint {
  id: number;
  triggeredAt: number;
  status: 'IN_PROGRESS' | 'COMPLETED' | 'FAILED';
  durationMs: number;
  discarded?: boolean;
  /** The last operator of a failed checkpoint has reported after all. */
  reportedLate?: boolean;
}

const HISTORY_SIZE = 10;
const hexId = () => randomBytes(16).toString('hex');
const times = <Item>(count: number, make: (index: number) => Item) => Array.from({ length: count }, (_, i) => make(i));
/** Flink's summaries are a large part of its replies, so they are here for their weight. */
const summaryOf = (names: string[]) =>
  Object.fromEntries(names.map((name) => [name, { min: 1, max: 9, avg: 5, p50: 5, p90: 9, p95: 9, p99: 9, p999: 9 }]));
const SUMMARY = summaryOf([
  'checkpointed_size',
  'state_size',
  'end_to_end_duration',
  'processed_data',
  'persisted_data',
]);

/** One job of the stand-in: what has happened to it, and Flink's JSON for that. */
export class StandInJob {
  readonly id: string;
  readonly name: string;
  readonly operatorIds: string[];
  readonly parallelism: number;
  readonly startedAt: number;
  /** Every checkpoint, oldest first: the truth that tests compare with. */
  readonly taken: TakenCheckpoint[] = [];
  readonly exceptions: object[] = [];
  state = 'RUNNING';
  endedAt = -1;
  restored?: object;
  /** Overview leaves it out, as Flink does with a job that is slow to answer. */
  isUnlisted = false;
  /** Its statistics are all zeros, as under the adaptive scheduler. */
  isWaitingForResources = false;
  hasCoordinator = true;
  readonly #timestamps: Record<string, number> = {};
  #restores = 0;

  constructor(readonly options: JobOptions = {}) {
    this.id = options.id ?? hexId();
    this.name = options.name ?? 'orders';
    this.operatorIds = times(options.operators ?? 2, (index) => index.toString(16).padStart(32, 'a'));
    this.parallelism = options.parallelism ?? 2;
    this.startedAt = this.now() - (options.ageMs ?? 0);
    this.#timestamps.RUNNING = this.startedAt;
    if (options.restoredFrom) this.#restore(options.restoredFrom);
  }

  now() {
    return Date.now() + (this.options.skewMs ?? 0);
  }

  enter(state: string) {
    this.state = state;
    this.#timestamps[state] = this.now();
    if (['FINISHED', 'CANCELED', 'FAILED'].includes(state)) this.endedAt = this.now();
  }

  /** Takes checkpoints now, in no time at all. Gives the last. */
  checkpoint(count = 1, outcome: Partial<TakenCheckpoint> = {}) {
    for (let taken = 0; taken < count; taken++) {
      const id = (this.taken.at(-1)?.id ?? this.options.restoredFrom ?? 0) + 1;
      this.taken.push({ id, triggeredAt: this.now(), status: 'COMPLETED', durationMs: 40 + (id % 7), ...outcome });
    }
    return this.taken.at(-1)!;
  }

  failOver(stacktrace: string) {
    this.exceptions.unshift({ exceptionName: stacktrace.split(':')[0], stacktrace, timestamp: this.now() });
    this.enter('RESTARTING');
    this.enter('RUNNING');
    this.#restore(this.taken.findLast(({ status }) => status === 'COMPLETED')!.id);
  }

  /** Takes the periodic checkpoints that have fallen due. */
  catchUp() {
    const { firstAfterMs, intervalMs = 0 } = this.options;
    if (firstAfterMs === undefined || this.state !== 'RUNNING') return;
    const nextAt = () => this.startedAt + firstAfterMs + this.taken.length * intervalMs;
    while (nextAt() <= this.now()) {
      const previous = this.taken.at(-1);
      if (previous) previous.discarded = true;
      this.checkpoint(1, { triggeredAt: nextAt() });
    }
  }

  #restore(id: number) {
    this.#restores++;
    this.restored = { id, restore_timestamp: this.now(), is_savepoint: false, external_path: this.#pathOf(id) };
  }

  #pathOf(id: number) {
    return `s3://AKIAEXAMPLE:path/secret@bucket/${this.id}/chk-${id}`;
  }

  overview() {
    const { id: jid, name, state } = this;
    const modified = Math.max(...Object.values(this.#timestamps));
    return { jid, name, state, 'start-time': this.startedAt, 'end-time': this.endedAt, 'last-modification': modified };
  }

  description() {
    const { parallelism, operatorIds } = this;
    const vertices = operatorIds.map((id, index) => ({ id, name: `step-${index}`, parallelism }));
    const inputsOf = (index: number) =>
      index > 0 ? [{ id: operatorIds[index - 1], ship_strategy: 'HASH' }] : undefined;
    const nodes = operatorIds.map((id, index) => ({ id, parallelism, inputs: inputsOf(index) }));
    return { ...this.overview(), now: this.now(), timestamps: this.#timestamps, vertices, plan: { nodes } };
  }

  checkpointConfig() {
    const externalization = { enabled: true, delete_on_cancellation: false };
    const interval = this.options.intervalMs ?? 100;
    return { mode: 'exactly_once', interval, timeout: 600_000, min_pause: 0, max_concurrent: 1, externalization };
  }

  /** What Flink would still hold. */
  snapshot() {
    const all = this.isWaitingForResources ? [] : this.taken;
    const having = (status: string) => all.filter((checkpoint) => checkpoint.status === status);
    const [completed, failed] = [having('COMPLETED'), having('FAILED')];
    const history = all.slice(-HISTORY_SIZE).reverse();
    const held = [...history, ...completed.slice(-1), ...failed.slice(-1)].map((checkpoint) => ({ ...checkpoint }));
    const latestOf = (some: TakenCheckpoint[]) => (some.length > 0 ? this.#row(some.at(-1)!) : null);
    const counts = { total: all.length, completed: completed.length, failed: failed.length, restored: this.#restores };
    const reply = {
      counts: { ...counts, in_progress: having('IN_PROGRESS').length },
      summary: SUMMARY,
      latest: { completed: latestOf(completed), savepoint: null, failed: latestOf(failed), restored: this.restored },
      history: history.map((checkpoint) => this.#row(checkpoint)),
    };
    return { held, reply };
  }

  #isSilent({ status }: TakenCheckpoint, operatorId: string) {
    return status !== 'COMPLETED' && operatorId === this.operatorIds.at(-1);
  }

  #figures({ triggeredAt, durationMs }: TakenCheckpoint, subtasks: number, acknowledged: number) {
    return {
      latest_ack_timestamp: acknowledged > 0 ? triggeredAt + durationMs : -1,
      end_to_end_duration: acknowledged > 0 ? durationMs : -1,
      checkpointed_size: 1000 * acknowledged,
      state_size: 5000 * acknowledged,
      alignment_buffered: 0,
      processed_data: 0,
      persisted_data: 0,
      num_subtasks: subtasks,
      num_acknowledged_subtasks: acknowledged,
    };
  }

  #row(checkpoint: TakenCheckpoint) {
    const { id, status, triggeredAt, durationMs, discarded = false } = checkpoint;
    const subtasks = this.operatorIds.length * this.parallelism;
    const failure = {
      failure_timestamp: triggeredAt + durationMs,
      failure_message: 'Checkpoint expired before completing.',
    };
    return {
      className: status.toLowerCase(),
      id,
      status,
      is_savepoint: false,
      savepointFormat: null,
      checkpoint_type: 'CHECKPOINT',
      trigger_timestamp: triggeredAt,
      ...this.#figures(checkpoint, subtasks, status === 'COMPLETED' ? subtasks : subtasks - this.parallelism),
      tasks: {},
      ...(status === 'COMPLETED' && { external_path: this.#pathOf(id), discarded }),
      ...(status === 'FAILED' && failure),
    };
  }

  #entry(checkpoint: TakenCheckpoint, operatorId: string) {
    const acknowledged = this.#isSilent(checkpoint, operatorId) ? 0 : this.parallelism;
    return {
      id: checkpoint.id,
      status: checkpoint.status,
      ...this.#figures(checkpoint, this.parallelism, acknowledged),
    };
  }

  details(checkpoint: TakenCheckpoint) {
    const tasks = Object.fromEntries(this.operatorIds.map((id) => [id, this.#entry(checkpoint, id)]));
    return { ...this.#row(checkpoint), tasks };
  }

  subtasks(checkpoint: TakenCheckpoint, operatorId: string) {
    const isSilent = this.#isSilent(checkpoint, operatorId);
    const reported = (index: number) => ({
      className: 'completed',
      index,
      status: 'completed',
      ack_timestamp: checkpoint.triggeredAt + checkpoint.durationMs - index,
      end_to_end_duration: checkpoint.durationMs - index,
      checkpointed_size: 1000,
      state_size: 5000,
      checkpoint: { sync: 2, async: 20 },
      alignment: { buffered: 0, processed: 0, persisted: 0, duration: 1 },
      start_delay: 5,
      unaligned_checkpoint: false,
      aborted: isSilent,
    });
    const pending = (index: number) => ({ className: 'pending', index, status: 'pending_or_failed' });
    const subtasks = times<object>(this.parallelism, isSilent && !checkpoint.reportedLate ? pending : reported);
    return { ...this.#entry(checkpoint, operatorId), summary: SUMMARY, subtasks };
  }

  vertex() {
    const records = this.now() - this.startedAt;
    const metrics = { 'read-records': records, 'read-records-complete': true, 'write-records': records };
    const subtasks = times(this.parallelism, (subtask) => ({ subtask, endpoint: `worker-${subtask}:6122`, metrics }));
    return { subtasks, aggregated: { metrics: SUMMARY, 'status-duration': SUMMARY } };
  }

  backpressure() {
    const subtasks = times(this.parallelism, (subtask) => ({ subtask, ratio: 0, idleRatio: 0.75, busyRatio: 0.25 }));
    return { status: 'ok', subtasks };
  }
}
