// Installs Flink from conda-forge into a cache. To fill the cache ahead of the tests:
//   node --import ./test/support/typescript.mjs test/support/flink-install.ts [VERSION...]
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const TESTED_VERSIONS = ['1.20.1', '2.2.0'];
export const JOB_SOURCES = fileURLToPath(new URL('./flink-job', import.meta.url));

const CACHE = process.env.FLINK_LAB_HOME ?? join(tmpdir(), 'flink-lab');
const run = promisify(execFile);

/** Builds beside the target and then renames, so that two runs at once never see half of it. */
async function buildOnce(target: string, build: (folder: string) => Promise<unknown>) {
  if (existsSync(target)) return target;
  await mkdir(CACHE, { recursive: true });
  const scratch = await mkdtemp(join(CACHE, 'building-'));
  try {
    await build(join(scratch, 'result'));
    await rename(join(scratch, 'result'), target).catch((error) => {
      if (!existsSync(target)) throw error;
    });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
  return target;
}

/** Gives Flink's home, which holds lib/ and opt/. */
export async function installFlink(version: string) {
  const prefix = await buildOnce(join(CACHE, version), (folder) =>
    run('micromamba', [
      'create',
      '-qy',
      '-p',
      folder,
      '-c',
      'conda-forge',
      '--no-deps',
      `apache-flink-libraries=${version}`,
    ]),
  );
  return join(prefix, 'pyflink');
}

/** Compiles the test jobs, and any further Java files, for this version. Gives the folder of classes. */
export async function compileJobs(version: string, moreSources: string[] = []) {
  const home = await installFlink(version);
  const own = (await readdir(JOB_SOURCES)).filter((name) => name.endsWith('.java')).sort();
  const sources = [...own.map((name) => join(JOB_SOURCES, name)), ...moreSources];
  const hash = createHash('sha256');
  for (const source of sources) hash.update(await readFile(source));
  return buildOnce(join(CACHE, version, `classes-${hash.digest('hex').slice(0, 12)}`), (folder) =>
    run('javac', ['-nowarn', '-proc:none', '-d', folder, '-cp', join(home, 'lib', '*'), ...sources]),
  );
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const asked = process.argv.slice(2);
  for (const version of asked.length > 0 ? asked : TESTED_VERSIONS) console.log(await compileJobs(version));
}
