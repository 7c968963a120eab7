import fc from 'fast-check';
import { Value } from 'typebox/value';
import { describe, expect, test } from 'vitest';
import { MAX_TEXT_LENGTH } from '../../server/flink/replies/json.js';
import * as replies from '../../server/flink/replies.js';
import { Checkpoint, OperatorStats } from '../../server/model/checkpoint.js';
import { Incident } from '../../server/model/incident.js';
import { Counts, Operator } from '../../server/model/job.js';
import { SubtaskLoad } from '../../server/model/load.js';
import { Settings } from '../../server/model/settings.js';
import { recordedReplies, repliesAt } from '../support/recordings.js';

const { readCheckpoint, readCheckpoints, readOperatorStats, withoutCredentials } = replies;

function recorded(name, pattern) {
  const found = [...repliesAt(recordedReplies(name)).values()].findLast(({ path }) => pattern.test(path));
  return JSON.parse(found.body);
}

const ROW = { id: 7, status: 'COMPLETED', trigger_timestamp: 1000 };

describe("real Flink's replies", () => {
  test('statistics', () => {
    const { history, counts, restore, outlived } = readCheckpoints(recorded('crash-loop', /checkpoints$/));
    expect(history.map(({ id }) => id)).toEqual([16, 17, 18, 19, 20, 21, 22, 23, 24, 25]);
    expect(history[8]).toMatchObject({ endToEndDuration: 14, stateSize: 20924, processedData: 1491, discarded: true });
    expect(counts).toEqual({ total: 25, inProgress: 0, completed: 25, failed: 0, restored: 6 });
    expect([restore, outlived]).toMatchObject([{ checkpointId: 22, isSavepoint: false }, []]);
  });

  test('an expired checkpoint', () => {
    const { history } = readCheckpoints(recorded('slow-writer-expiring', /checkpoints$/));
    expect(history.find(({ status }) => status === 'FAILED').failure.reason).toBe('CHECKPOINT_EXPIRED');
  });

  test.each(['healthy-1.19', 'healthy-2.2'])('the runtime mode, in %s', (name) => {
    expect(replies.readJob(recorded(name, /^\/jobs\/\w{32}$/)).settings).toEqual({ runtimeMode: 'STREAMING' });
  });

  test('the graph, sources first', () => {
    const { operators } = replies.readJob(recorded('healthy-1.19', /^\/jobs\/\w{32}$/));
    expect(operators.map(({ name, inputs }) => [name, inputs[0]?.partitioning])).toEqual([
      ['Source: clicks', undefined],
      ['visits', 'HASH'],
      ['writer', 'REBALANCE'],
    ]);
  });

  test('a job with no interval is off, and has neither an interval nor a mode', () => {
    const settings = replies.readCheckpointConfig(recorded('off', /checkpoints\/config$/));
    expect([settings.enabled, settings.intervalMs, settings.mode]).toEqual([false, undefined, undefined]);
  });
});

describe('what Flink does not know is absent', () => {
  test('-1 and "NaN"', () => {
    const row = { ...ROW, status: 'IN_PROGRESS', end_to_end_duration: -1, latest_ack_timestamp: -1, state_size: 'NaN' };
    expect(readCheckpoint(row)).toStrictEqual({
      id: 7,
      status: 'IN_PROGRESS',
      triggerTimestamp: 1000,
      origin: 'statistics',
    });
  });

  test('the path of a checkpoint kept in memory', () => {
    const row = { ...ROW, external_path: '<checkpoint-not-externally-addressable>' };
    expect(readCheckpoint(row)).not.toHaveProperty('externalPath');
  });

  test('before 1.15 the one size is the increment', () => {
    const checkpoint = readCheckpoint({ ...ROW, state_size: 50 });
    expect([checkpoint.checkpointedSize, checkpoint.stateSize]).toEqual([50, undefined]);
  });

  test('a silent subtask has no figures, and a late one did not acknowledge', () => {
    const subtasks = [
      { index: 0, status: 'pending_or_failed' },
      { index: 1, status: 'completed', aborted: true, start_delay: 9000, checkpoint: { sync: -1, async: -1 } },
    ];
    expect(readOperatorStats('a', { num_subtasks: 2, subtasks }).subtasks).toStrictEqual([
      { index: 0, acknowledged: false },
      { index: 1, acknowledged: false, aborted: true, startDelay: 9000 },
    ]);
  });

  test('metrics that have not been fetched', () => {
    const vertex = {
      subtasks: [{ subtask: 0, host: '(unassigned)', metrics: { 'read-records': 0, 'read-records-complete': false } }],
    };
    const backpressure = { subtasks: [{ subtask: 0, ratio: 0, idleRatio: 0, busyRatio: 0 }] };
    expect(replies.readSubtaskLoads(vertex, backpressure)).toStrictEqual([{ index: 0 }]);
  });
});

describe('settings', () => {
  const strategyOf = (prose) => replies.readJobConfig({ 'execution-config': { 'restart-strategy': prose } });

  test.for([
    ['Restart deactivated.', { restartStrategy: 'none' }],
    [
      'Restart with fixed delay (1000 ms). #3 restart attempts.',
      { restartStrategy: 'fixed-delay', fixedDelayMs: 1000, fixedDelayAttempts: 3 },
    ],
    [
      'Failure rate restart with maximum of 3 failures within interval PT10M and fixed delay PT1.5S.',
      {
        restartStrategy: 'failure-rate',
        failureRateMaxFailures: 3,
        failureRateIntervalMs: 600_000,
        failureRateDelayMs: 1500,
      },
    ],
    [
      'Restart with exponential delay: starting at PT1S, increasing by 1.500000, with maximum PT1M. Delay resets after PT1H with jitter 0.100000',
      {
        restartStrategy: 'exponential-delay',
        backoffInitialMs: 1000,
        backoffMultiplier: 1.5,
        backoffMaxMs: 60_000,
        backoffResetMs: 3_600_000,
        backoffJitter: 0.1,
      },
    ],
    ['Something new', {}],
  ] as const)('%s', ([prose, settings]) => expect(strategyOf(prose)).toEqual(settings));

  test('the cluster lends only what REST does not report for the job', () => {
    const options = {
      'execution.checkpointing.interval': '1 min',
      'state.checkpoints.dir': 's3://key:secret@bucket/checkpoints',
      'restart-strategy': 'fixed-delay',
      'restart-strategy.fixed-delay.attempts': '7',
      's3.secret': 'hidden',
    };
    const cluster = replies.readClusterSettings(Object.entries(options).map(([key, value]) => ({ key, value })));
    const lent = { directory: 's3://bucket/checkpoints', historySize: 10 };
    expect(replies.jobSettings({ cluster, job: { restartStrategy: 'none' } })).toEqual({
      ...lent,
      restartStrategy: 'none',
    });
    expect(replies.jobSettings({ cluster, job: { restartStrategy: 'fallback' } })).toEqual({
      ...lent,
      restartStrategy: 'fixed-delay',
      fixedDelayAttempts: 7,
    });
  });
});

describe('credentials', () => {
  test.for([
    ['s3a://AKIA:ab/c+d@bucket/chk-1', 's3a://bucket/chk-1'],
    ['from ftp://me:p@ss@host/x', 'from ftp://host/x'],
    ['https://ghp123@host/x', 'https://host/x'],
    ['jdbc:mysql://db/shop?password=x1&ssl=true', 'jdbc:mysql://db/shop?password=******&ssl=true'],
    ['https://a.blob/x?sv=1&sig=abc%2F', 'https://a.blob/x?sv=1&sig=******'],
    ["'fs.s3a.secret.key' = 'x y'", "'fs.s3a.secret.key' = '******'"],
    ['required username="u" password="p";', `required username="u" password='******';`],
    ['fs.s3a.secret.key: abc/d, s3.secret-key: e', 'fs.s3a.secret.key: ******, s3.secret-key: ******'],
    ['\tssl.key.password = abc\n', '\tssl.key.password = ******\n'],
    ['[Authorization: Bearer a.b-c]', '[Authorization: Bearer ******]'],
    ['{"authorization":"Basic dTpw"}', '{"authorization":"Basic ******"}'],
  ])('leave %s', ([text, clean]) => expect(withoutCredentials(text)).toBe(clean));

  test.for([
    'abfss://container@account.dfs.core.windows.net/chk-1',
    'hdfs://namenode:8020/user/ops@CORP/chk-1',
    's3://bucket/token=eth/chk-1',
    'akka.tcp://flink@10.0.0.1:6123/user/rpc',
    'Unexpected token: END_OBJECT',
    '/var/run/api-token: No such file',
    'org.apache.hadoop.security.Credentials: not loaded',
    'Access denied (using password: YES)',
  ])('%s has none', (text) => expect(withoutCredentials(text)).toBe(text));
});

test('text is kept whole up to the limit, and past it keeps its reason', () => {
  const reason = 'Checkpoint was declined.';
  const failureOf = (length) =>
    readCheckpoint({ ...ROW, status: 'FAILED', failure_message: reason.padStart(length, 'x') }).failure;
  expect(failureOf(MAX_TEXT_LENGTH).message).toBe(reason.padStart(MAX_TEXT_LENGTH, 'x'));
  expect(failureOf(MAX_TEXT_LENGTH + 1).message).toHaveLength(MAX_TEXT_LENGTH);
  expect(failureOf(MAX_TEXT_LENGTH + 1).reason).toBe('CHECKPOINT_DECLINED');
});

describe('any damage to a real reply gives the model or nothing', () => {
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom(-1, 'NaN', 2 ** 63, 0.5, '__proto__', { toString: 1 }),
  );

  function placesIn(value, places = []) {
    for (const key of typeof value === 'object' && value ? Object.keys(value) : []) {
      if (key === 'summary' || key === 'aggregated') continue;
      places.push([value, key]);
      placesIn(value[key], places);
    }
    return places;
  }

  const damaged = (json) =>
    fc.array(fc.tuple(fc.nat(), odd), { maxLength: 30 }).map((edits) => {
      const root = { json: structuredClone(json) };
      const places = placesIn(root);
      for (const [place, value] of edits) {
        const [holder, key] = places[place % places.length];
        holder[key] = value;
      }
      return root.json;
    });

  const each = (schema, values) => (values ?? []).filter(Boolean).map((value) => [schema, value]);
  const CASES = [
    [
      /checkpoints$/,
      (json, reply = readCheckpoints(json)) => [
        ...each(Checkpoint, reply && replies.rowsOf(reply)),
        ...each(Counts, [reply?.counts]),
        ...each(Incident, [reply?.restore]),
      ],
    ],
    [/details\/\d+$/, (json) => each(Checkpoint, [readCheckpoint(json)])],
    [/subtasks/, (json) => each(OperatorStats, [readOperatorStats('a', json)])],
    [
      /^\/jobs\/\w{32}$/,
      (json, job = replies.readJob(json)) => [...each(Operator, job?.operators), ...each(Incident, job?.stateChanges)],
    ],
    [
      /jobs\/overview/,
      (json) =>
        each(
          Operator,
          replies
            .readJobsOverview(json)
            ?.map((job) => ({ id: job.flinkJobId, name: job.name, parallelism: job.startedAt ?? 0 })),
        ),
    ],
    [/plan$/, (json) => each(Operator, replies.readPlan(json))],
    [/exceptions$/, (json) => each(Incident, replies.readExceptions(json))],
    [/checkpoints\/config$/, (json) => each(Settings, [replies.readCheckpointConfig(json)])],
    [/\w{32}\/config$/, (json) => each(Settings, [replies.readJobConfig(json)])],
    [
      /^\/jobmanager/,
      (json) =>
        each(Settings, [replies.readClusterSettings(json), { timeoutMs: replies.readStatisticsCacheMs(json) ?? 0 }]),
    ],
    [/vertices\/\w+$/, (json) => each(SubtaskLoad, replies.readSubtaskLoads(json, undefined))],
    [/backpressure$/, (json) => each(SubtaskLoad, replies.readSubtaskLoads(undefined, json))],
  ] as const;

  test.for(CASES)('%s', ([path, read]) => {
    const sound = recorded('crash-loop', path);
    expect(read(sound)).not.toEqual([]);
    const holds = (json) => read(json).every(([schema, value]) => Value.Check(schema, value));
    fc.assert(fc.property(damaged(sound), holds), { seed: 4, numRuns: 100 });
  });
});
