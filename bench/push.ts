// A sample job's checkpoints pushed to 200 clients, while one more never reads. Usage: push.ts [SECONDS]
import { setTimeout as sleep } from 'node:timers/promises';
import { io, type Socket } from 'socket.io-client';
import type { JobChange } from '../server/model/history.js';
import { statisticsOf } from '../server/model/statistics.js';
import { checkpointFast, startServerProcess, usageOf } from '../test/support/server-process.js';

const CLIENTS = 200;
const JOB = 'ledger';
const seconds = Number(process.argv[2] ?? 60);

const server = await startServerProcess();
const sockets: Socket[] = [];
try {
  await checkpointFast(server, JOB);
  for (let client = 0; client <= CLIENTS; client++) {
    sockets.push(io(server.url, { transports: ['websocket'], forceNew: true, reconnection: false }));
    await sockets[client]!.emitWithAck('watch', JOB);
  }
  const [stalled, ...reading] = sockets;
  (stalled!.io.engine.transport as unknown as { ws: { pause(): void } }).ws.pause();
  await sleep(5000);

  const delaysMs: number[] = [];
  for (const socket of reading) {
    socket.on('job', ({ checkpoints }: JobChange) => {
      // A row comes again when its files are deleted.
      const completed = checkpoints.filter(({ status, discarded }) => status === 'COMPLETED' && !discarded);
      for (const row of completed) delaysMs.push(Date.now() - row.latestAckTimestamp!);
    });
  }
  const memoryMb: number[] = [];
  for (let quarter = 0; quarter < 4; quarter++) {
    await sleep(250 * seconds);
    memoryMb.push(Math.round(usageOf(server.pid).memoryMb));
  }
  const { count, p50, p99 } = statisticsOf(delaysMs);
  console.table({
    'Last acknowledgement to client': {
      measured: `p50 ${p50} ms, p99 ${p99} ms, of ${count}`,
      target: '100 ms at p99',
    },
    'Clients still connected': { measured: reading.filter(({ connected }) => connected).length, target: CLIENTS },
    'Server memory by quarter, MB': { measured: memoryMb.join(', '), target: 'level' },
  });
} finally {
  for (const socket of sockets) socket.close();
  await server.close();
}
