import type { Command } from 'commander';
import { type DataDirFlags, withDataDir } from './options.js';

export function addBackupCommand(program: Command): void {
  withDataDir(program.command('backup'))
    .description('copy the history to one file, also while a server is running, and print its path')
    .argument('[file]', 'a new file, or a folder for a dated one (default: backups in the data directory)')
    .action(async (file: string | undefined, flags: DataDirFlags) => {
      const [{ withStoredHistory }, { backUp }] = await Promise.all([
        import('./stored-history.js'),
        import('../app/backup.js'),
      ]);
      await withStoredHistory(flags, async (history, dataDir) =>
        console.log((await backUp(history, dataDir, file)).path),
      );
    });
}
