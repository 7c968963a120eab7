import type { Command } from 'commander';
import type { FlinkOptions } from '../model/settings.js';
import { engineText } from '../text/engine.js';
import { refusal } from '../text/refusal.js';
import { collect, type DataDirFlags, dataDirOf, withDataDir } from './options.js';

interface RunFlags extends DataDirFlags {
  records?: string;
  define?: string[];
  from?: string;
  freshOutput?: boolean;
}

export function addRunCommand(program: Command): void {
  withDataDir(program.command('run'))
    .description('run one sample job without the dashboard, as fast as it can; the same command resumes it')
    .argument('<job>', 'unique-visitors, ledger or customer-profiles')
    .option('--records <count>', 'finish after this many records (default: run until interrupted)')
    .option('-D, --define <key=value>', "a setting, under Flink's key; may be repeated", collect)
    .option('--from <snapshot>', 'start from this savepoint or retained checkpoint')
    .option('--fresh-output', 'with --from: write to a new output folder, as going back past committed output needs')
    .action(async (name: string, { records, define = [], from, freshOutput, ...flags }: RunFlags) => {
      const request = { records: recordCount(records), options: optionsOf(define), from, freshOutput };
      const { runSample } = await import('./run-sample.js');
      process.exitCode = await runSample(name, await dataDirOf(flags), request);
    });
}

function recordCount(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d{1,15}$/.test(text) && Number(text) > 0) return Number(text);
  throw refusal('invalid', engineText, (t) => t.badRecords(text));
}

const optionsOf = (definitions: string[]): FlinkOptions =>
  Object.fromEntries(
    definitions.map((definition) => {
      const at = definition.indexOf('=');
      if (at < 1) throw refusal('invalid', engineText, (t) => t.badDefinition(definition));
      return [definition.slice(0, at), definition.slice(at + 1)];
    }),
  );
