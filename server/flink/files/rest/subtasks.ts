import type { Checkpoint, OperatorStats } from '../../../model/checkpoint.js';
import { fileRefusal } from '../../../text/files.js';
import { fieldsOf } from '../../replies/json.js';
import { readOperatorStats } from '../../replies.js';
import type { SavedJob } from './saved-job.js';

export interface SavedSubtasks {
  fileName: string;
  json: unknown;
  operatorId?: string;
}

interface Place {
  job: SavedJob;
  checkpoint: Checkpoint;
  operator: OperatorStats;
}

const TELLING_FIGURES = [
  'latestAckTimestamp',
  'checkpointedSize',
  'processedData',
  'subtaskCount',
  'acknowledgedCount',
] as const;

const signatureOf = (checkpointId: unknown, operator: OperatorStats): string =>
  JSON.stringify([checkpointId, ...TELLING_FIGURES.map((figure) => operator[figure])]);

/**
 * A subtasks reply names neither its job nor its operator. It does repeat the operator's totals, by which it is found
 * in the checkpoint's details reply. An operator id in an archive's path or in the file's name is surer still.
 */
export function placeSubtasks(replies: readonly SavedSubtasks[], jobs: readonly SavedJob[]): void {
  const places = new Map<string, Place[]>();
  for (const place of jobs.flatMap(placesIn)) {
    const { checkpoint, operator } = place;
    for (const key of [signatureOf(checkpoint.id, operator), `${checkpoint.id}/${operator.operatorId}`]) {
      places.set(key, [...(places.get(key) ?? []), place]);
    }
  }
  const filled = new Set<Place>();
  const found = new Map<Checkpoint, { job: SavedJob; operators: OperatorStats[] }>();
  for (const { fileName, json, operatorId } of replies) {
    const { id } = fieldsOf(json);
    const stats = readOperatorStats('unplaced', json);
    const ids = operatorId ? [operatorId] : (fileName.match(/[0-9a-f]{32}/g) ?? []);
    const named = typeof id === 'number' ? ids.flatMap((each) => places.get(`${id}/${each}`) ?? []) : [];
    const alike = (stats && typeof id === 'number' && places.get(signatureOf(id, stats))) || [];
    // Operators whose totals are equal to the millisecond and the byte take such replies in turn.
    const place =
      named.find((each) => alike.includes(each)) ?? named[0] ?? alike.find((each) => !filled.has(each)) ?? alike[0];
    if (!place || !stats) throw fileRefusal('invalid', (t) => t.subtasksAlone(fileName));
    filled.add(place);
    const detail = found.get(place.checkpoint) ?? { job: place.job, operators: [] };
    detail.operators.push({ ...stats, operatorId: place.operator.operatorId });
    found.set(place.checkpoint, detail);
  }
  for (const [checkpoint, { job, operators }] of found) job.add({ checkpoints: [{ ...checkpoint, operators }] });
}

const placesIn = (job: SavedJob): Place[] =>
  [...job.checkpoints.values()].flatMap((checkpoint) =>
    (checkpoint.operators ?? []).map((operator) => ({ job, checkpoint, operator })),
  );
