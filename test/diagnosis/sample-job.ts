import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { diagnose } from '../../server/advisor/diagnosis/diagnose.js';
import { EngineSource } from '../../server/engine/source.js';
import { openScratchHistory } from '../../server/history/open.js';
import { SAMPLE_JOBS } from '../../server/samples/index.js';

/** Runs one sample job on the real engine, into a history of its own. */
export async function startSample(name: string) {
  const dataDir = await mkdtemp(join(tmpdir(), 'lens-diagnosis-'));
  const history = await openScratchHistory();
  const source = new EngineSource({ dataDir, jobs: SAMPLE_JOBS.filter((job) => job.name === name), autoStart: true });
  await source.start({
    emit: async (events) => void (await history.record(events)),
    known: [],
    log: pino({ level: 'silent' }),
  });
  const [job] = await history.jobs();
  return {
    switchFault: (fault, on) => source.command(job, { kind: 'fault', fault, on }),
    /** Waits until the findings satisfy `done`, or until `most` checkpoints triggered from now on have finished. */
    async watch(most, done = (_findings) => false) {
      const since = Date.now();
      for (;;) {
        const evidence = await history.evidence(job.id);
        const findings = diagnose(evidence);
        const checkpoints = evidence.checkpoints.filter(
          (row) => row.triggerTimestamp >= since && row.status !== 'IN_PROGRESS',
        ).length;
        if (done(findings) || checkpoints >= most) return { findings, checkpoints, evidence };
        await sleep(250);
      }
    },
    async stop() {
      await source.stop();
      await history.close();
      await rm(dataDir, { recursive: true });
    },
  };
}
