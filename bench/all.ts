// npm run bench [-- NAME [ARGUMENT...]]: the benchmarks, one after another, or only the one named.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** These take so long that they run only by name. */
const BY_NAME_ONLY = ['soak', 'advice-loop'];

const names = readdirSync(new URL('.', import.meta.url))
  .flatMap((file) => /^(.+)\.ts$/.exec(file)?.[1] ?? [])
  .filter((name) => name !== 'all');
const [chosen, ...args] = process.argv.slice(2);

if (chosen && !names.includes(chosen)) {
  console.error(`There is no benchmark "${chosen}". There are: ${names.join(', ')}.`);
  process.exit(1);
}
for (const name of chosen ? [chosen] : names.filter((each) => !BY_NAME_ONLY.includes(each))) {
  console.log(`\n${name}`);
  const script = fileURLToPath(new URL(`${name}.ts`, import.meta.url));
  if (spawnSync(process.execPath, [...process.execArgv, script, ...args], { stdio: 'inherit' }).status !== 0)
    process.exitCode = 1;
}
