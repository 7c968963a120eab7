import type { Command } from 'commander';
import { languageOf } from '../text/catalogue.js';

/** The terminal's language, by the usual order of the locale variables. */
export const language = languageOf(process.env.LC_ALL || process.env.LC_MESSAGES || process.env.LANG);

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export interface DataDirFlags {
  dataDir?: string;
  config?: string;
}

export const withDataDir = (command: Command): Command =>
  command
    .option('--data-dir <dir>', 'where history, checkpoints and output are kept (default: ./data)')
    .option('--config <file>', 'a YAML config file');

/** The data directory, as `serve` would find it from the same flags, environment and config file. */
export async function dataDirOf({ dataDir, config }: DataDirFlags): Promise<string> {
  if (dataDir) return dataDir;
  const { loadConfig } = await import('./config/load.js');
  return (await loadConfig({ config })).dataDir;
}
