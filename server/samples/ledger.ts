import { defineJob } from '../engine/job.js';
import { pick, pickKey } from './seeded.js';

const ACCOUNTS = 1024;

export default defineJob({
  name: 'ledger',
  module: import.meta.url,
  options: {
    'parallelism.default': '2',
    'execution.checkpointing.interval': '2 s',
    'execution.checkpointing.min-pause': '1 s',
    'execution.checkpointing.timeout': '1 min',
    'execution.checkpointing.tolerable-failed-checkpoints': '3',
    'execution.checkpointing.externalized-checkpoint-retention': 'RETAIN_ON_CANCELLATION',
  },
  faults: { delayMs: 3000, leakBytesPerSecond: 300_000 },
  record: { key: 'number', seq: 'number', cents: 'number', count: 'number', balance: 'number' },
  source: {
    name: 'transfers',
    recordsPerSecond: 400,
    backlog: 8 * ACCOUNTS,
    read(seq, transfer) {
      transfer.key = pickKey(ACCOUNTS, seq, 1);
      transfer.seq = seq;
      transfer.cents = pick(20_001, seq, 2) - 10_000;
    },
  },
  operators: [
    {
      name: 'balances',
      state: { count: 'number', balance: 'number' },
      process(transfer, account) {
        transfer.count = ++account.count;
        transfer.balance = account.balance += transfer.cents;
        return true;
      },
    },
  ],
  sink: {
    name: 'statements',
    kind: 'two-phase-commit',
    format: ({ seq, key, count, cents, balance }) => ({ seq, account: key, count, cents, balance }),
  },
});
