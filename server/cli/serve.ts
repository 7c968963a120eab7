import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import type { ConfigFlags } from './config/load.js';
import { collect, withDataDir } from './options.js';

export function addServeCommand(program: Command): void {
  withDataDir(program.command('serve'))
    .description('run the dashboard (the default command)')
    .option('--port <port>', 'the port to listen on; 0 picks a free one (default: 8090)')
    .option('--host <address>', 'the address to listen on; beyond loopback, clients need a token (default: 127.0.0.1)')
    .option('--flink <[name=]url>', 'watch this Flink cluster; may be repeated', collect)
    .option('--samples', 'run the sample jobs (the default unless a cluster is watched)')
    .option('--no-samples', 'do not run the sample jobs')
    .option('--allow-triggers', 'let the page trigger checkpoints and savepoints on watched clusters')
    .option('--public-url <url>', 'the address of a reverse proxy, with any sub-path; clients then need a token')
    .option('--keep-checkpoints <duration>', 'delete older checkpoint rows, such as "365 d" (default: forever)')
    .option('--keep-detail <duration>', 'thin the subtask detail of older, ordinary checkpoints (default: 30 d)')
    .option('--log-level <level>', 'debug, info, warn or error (default: info)')
    .action(async (flags: ConfigFlags) => {
      // On a machine with memory to spare, V8 lets each thread's garbage reach several times its live data.
      setFlagsFromString('--heap-growing-percent=30');
      const [{ loadConfig }, { startServer }] = await Promise.all([import('./config/load.js'), import('./server.js')]);
      const server = await startServer(await loadConfig(flags));
      let closing = false;
      // npm passes Ctrl-C on as well, so the signal often comes twice.
      const close = (): void => {
        if (!closing) server.close().then(() => process.exit());
        closing = true;
      };
      process.on('SIGINT', close).on('SIGTERM', close);
      console.log(server.url);
      if (server.signInLink) console.error(`Sign in: ${server.signInLink}`);
    });
}
