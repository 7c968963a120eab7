import type { Checkpoint, SubtaskStats } from '../../model/checkpoint.js';
import type { Run } from '../../model/job.js';
import type { LoadSample } from '../../model/load.js';
import { criticalPath, type Hop } from './critical-path.js';
import { type Graph, graphOf } from './graph.js';
import { type Segment, segmentsOf } from './phases.js';
import { type Silent, silentOperators } from './silent.js';

/** One subtask's row on the timeline. */
export interface Lane {
  operatorId: string;
  operator: string;
  subtask: SubtaskStats;
  host?: string;
  /** `late` reported after the checkpoint had failed. */
  state: 'acknowledged' | 'late' | 'silent';
  /** Empty for a silent subtask. */
  segments: Segment[];
  /** It is on the critical path. */
  critical: boolean;
}

export interface Inspection {
  checkpoint: Checkpoint;
  graph: Graph;
  /** Stragglers first: the silent, then the slowest. Of silent ones, those that were waiting for nobody lead. */
  lanes: Lane[];
  /** Source first. Empty where a subtask never reported, since the path then has no known end. */
  criticalPath: Hop[];
  silent: Silent[];
  /** The length of the time axis. A late report takes it past the checkpoint's own duration. */
  spanMs: number;
}

/** Takes one checkpoint's duration apart. `explainDuration` says in a sentence what it found. */
export function inspectCheckpoint(view: {
  checkpoint: Checkpoint;
  run: Pick<Run, 'operators'>;
  load?: LoadSample;
}): Inspection {
  const { checkpoint, run, load } = view;
  const { operators = [] } = checkpoint;
  const graph = graphOf(run.operators);
  const silent = checkpoint.status === 'COMPLETED' ? [] : silentOperators(operators, graph);
  const lanes = operators.flatMap(({ operatorId, subtasks = [] }) => {
    const hosts = hostsOf(load, operatorId);
    return subtasks.map((subtask) => laneOf(operatorId, graph.nameOf(operatorId), subtask, hosts.get(subtask.index)));
  });
  const allReported = silent.every(({ indexes }) => indexes) && lanes.every(({ state }) => state !== 'silent');
  const path = allReported ? criticalPath(operators, graph) : [];
  const critical = new Set(path.map(({ subtask }) => subtask));
  for (const lane of lanes) lane.critical = critical.has(lane.subtask);
  const spanMs = lanes.reduce(
    (longest, { subtask }) => Math.max(longest, subtask.endToEndDuration ?? 0),
    checkpoint.endToEndDuration ?? 0,
  );
  return { checkpoint, graph, lanes: stragglersFirst(lanes, silent), criticalPath: path, silent, spanMs };
}

function hostsOf(load: LoadSample | undefined, operatorId: string): Map<number, string | undefined> {
  const subtasks = load?.operators.find((operator) => operator.operatorId === operatorId)?.subtasks ?? [];
  return new Map(subtasks.map(({ index, host }) => [index, host]));
}

function laneOf(operatorId: string, operator: string, subtask: SubtaskStats, host: string | undefined): Lane {
  const unacknowledged = subtask.aborted ? 'late' : 'silent';
  const state = subtask.acknowledged ? 'acknowledged' : unacknowledged;
  return { operatorId, operator, subtask, host, state, segments: segmentsOf(subtask), critical: false };
}

function stragglersFirst(lanes: Lane[], silent: Silent[]): Lane[] {
  const places = new Map(silent.map(({ operatorId }, place) => [operatorId, place]));
  const placeOf = (lane: Lane): number =>
    lane.state === 'silent' ? (places.get(lane.operatorId) ?? 0) : places.size + 1;
  const durationOf = (lane: Lane): number => lane.subtask.endToEndDuration ?? 0;
  return lanes.sort((one, other) => placeOf(one) - placeOf(other) || durationOf(other) - durationOf(one));
}
