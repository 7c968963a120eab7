import type { Server as HttpServer } from 'node:http';
import { Server, type Socket } from 'socket.io';
import type { Services } from '../app/services.js';
import { HEARTBEAT_MS, type PushEvents, type PushRequests } from '../model/push.js';
import { type AccessOptions, refuseForeign, roleOf } from './access.js';

/** A client this far behind is dropped. It loses nothing: on reconnecting it asks again over REST. */
const MAX_UNSENT_PACKETS = 200;
const MAX_CLIENTS = 2000;
const MAX_REQUEST_BYTES = 4096;

/** Pushes changes to the dashboards. Returns how to stop. */
export function attachPush(httpServer: HttpServer, services: Services, access: AccessOptions): () => void {
  const io: Server<PushRequests, PushEvents> = new Server(httpServer, {
    serveClient: false,
    maxHttpBufferSize: MAX_REQUEST_BYTES,
    allowRequest({ headers }, decide) {
      try {
        refuseForeign(access, headers);
        roleOf(access, headers);
      } catch (error) {
        return decide((error as Error).message, false);
      }
      decide(null, io.engine.clientsCount < MAX_CLIENTS);
    },
  });
  io.on('connection', (socket) => {
    dropWhenBehind(socket);
    followOneJob(socket);
  });

  const changed = { fleetChanged: false, alertsChanged: false };
  services.lens.on('change', (change) => {
    changed.fleetChanged = true;
    io.to(roomOf(change.jobId)).emit('job', change);
  });
  services.health.on('change', () => {
    changed.fleetChanged = true;
  });
  services.alerting.on('change', () => Object.assign(changed, { fleetChanged: true, alertsChanged: true }));
  const heartbeat = setInterval(() => {
    io.emit('heartbeat', { now: Date.now(), ...changed });
    Object.assign(changed, { fleetChanged: false, alertsChanged: false });
  }, HEARTBEAT_MS);

  return () => {
    clearInterval(heartbeat);
    io.engine.close();
  };
}

const roomOf = (jobId: string): string => `job:${jobId}`;

function followOneJob(socket: Socket<PushRequests, PushEvents>): void {
  let room: string | undefined;
  socket.on('watch', (jobId, done) => {
    if (room) socket.leave(room);
    room = typeof jobId === 'string' ? roomOf(jobId) : undefined;
    if (room) socket.join(room);
    if (typeof done === 'function') done();
  });
}

function dropWhenBehind({ conn }: Socket<PushRequests, PushEvents>): void {
  let unsent = 0;
  conn.on('flush', () => {
    unsent = 0;
  });
  conn.on('packetCreate', () => {
    if (++unsent === MAX_UNSENT_PACKETS) setImmediate(() => conn.close(true));
  });
}
