import { defineJob, type Job } from '../../../server/engine/job.js';
import { pickKey } from '../../../server/samples/seeded.js';

const ACCOUNTS = 192;
const BRANCHES = 5;

export const accountOf = (seq: number) => `account-${pickKey(ACCOUNTS, seq, 7)}`;
export const branchOf = (account: string) => `branch-${Number(account.slice(8)) % BRANCHES}`;
/** It depends on the order of an account's records, as well as on which they are. */
export const digestAfter = (digest: number, seq: number) => (digest * 31 + seq + 1) % 1_000_003;

/** Two shuffles with a change of key between them, so that every subtask but the sources has several busy inputs. */
export const simulatedJob = (sink: 'two-phase-commit' | 'idempotent', options: Job['options']) =>
  defineJob({
    name: 'bank',
    module: import.meta.url,
    options,
    faults: { delayMs: 60, leakBytesPerSecond: 20_000 },
    record: { key: { textBytes: 12 }, seq: 'number', count: 'number', digest: 'number', branchCount: 'number' },
    source: {
      name: 'transfers',
      read(seq, transfer) {
        transfer.key = accountOf(seq);
        transfer.seq = seq;
      },
    },
    operators: [
      {
        name: 'accounts',
        state: { count: 'number', digest: 'number' },
        process(transfer, account) {
          account.digest = digestAfter(account.digest, transfer.seq);
          transfer.count = ++account.count;
          transfer.digest = account.digest;
          transfer.key = branchOf(transfer.key);
          return true;
        },
      },
      {
        name: 'branches',
        state: { count: 'number' },
        process(transfer, branch) {
          transfer.branchCount = ++branch.count;
          return true;
        },
      },
    ],
    sink: {
      name: 'lines',
      kind: sink,
      format: ({ key, seq, count, digest, branchCount }) =>
        sink === 'idempotent' ? { key, count: branchCount } : { seq, count, digest },
    },
  });

/** What the job makes of these records, worked out with no engine. */
export function expectedOf(seqs: number[]) {
  const accounts = {};
  const branches = {};
  const lines = seqs.map((seq) => {
    const key = accountOf(seq);
    const { count = 0, digest = 0 } = accounts[key] ?? {};
    accounts[key] = { count: count + 1, digest: digestAfter(digest, seq) };
    branches[branchOf(key)] = { count: (branches[branchOf(key)]?.count ?? 0) + 1 };
    return { seq, ...accounts[key] };
  });
  return { accounts, branches, lines };
}
