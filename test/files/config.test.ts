import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_CONFIG_LENGTH } from '../../server/flink/files/limits.js';
import { goodCheckpoint, JOB, onlyRefusals, read, saved } from './support.js';

const review = async (...contents: string[]) =>
  (
    await read(
      contents.map((text) => saved(text, 'config.yaml')),
      { allowConfig: true },
    )
  ).runs;
const SETTINGS = { enabled: true, intervalMs: 30_000, incremental: true };
const FLAT =
  'execution.checkpointing.interval: 30 s # often\nstate.backend.incremental: true\ns3.secret-key: hunter2\n';
const indented = (text: string) => text.replace(/^(?=.)/gm, '    ');
const DEPLOYMENT = `kind: FlinkDeployment\nmetadata:\n  name: orders\nspec:\n  flinkVersion: v1_18\n  flinkConfiguration:\n${indented(FLAT)}`;

test.each([
  ['flat keys', FLAT],
  ['lines that are not valid YAML', `env.java.opts: -Da: b "c\nclassloader.patterns: *.x\n${FLAT}`],
  ['a key given twice', `execution.checkpointing.interval: 1s\n${FLAT}`],
  ['nested keys', 'execution:\n  checkpointing:\n    interval: "30000"\n    incremental: TRUE\n'],
  [
    'keys left for a template to fill',
    `${FLAT}execution.checkpointing.timeout: \${TIMEOUT}\nexecution.checkpointing.min-pause: {{ .Values.pause }}\n`,
  ],
  ['a FlinkDeployment among other resources', `kind: Service\nspec: {}\n---\n${DEPLOYMENT}`],
  ['a FlinkDeployment in a code fence, with CR alone', `\`\`\`yaml\n${DEPLOYMENT}\`\`\`\n`.replaceAll('\n', '\r')],
  ['aliases that lead in circles', `${FLAT}loop: &loop {${[...'abcdefghij'].map((key) => `${key}: *loop`)}}\n`],
  ['a ConfigMap', `kind: ConfigMap\ndata:\n  flink-conf.yaml: |\n${indented(FLAT)}`],
  [
    'a FlinkDeployment as JSON',
    JSON.stringify({
      kind: 'FlinkDeployment',
      spec: { flinkConfiguration: { 'execution.checkpointing.interval': 30000, 'state.backend.incremental': true } },
    }),
  ],
])('reads %s', async (_what, text) => {
  expect((await review(text)).map(({ settings }) => settings)).toEqual([SETTINGS]);
});

test("takes a FlinkDeployment's name and version", async () => {
  expect(await review(DEPLOYMENT)).toMatchObject([{ name: 'orders', flinkVersion: '1.18' }]);
});

test('does not take a missing interval to mean that checkpointing is off', async () => {
  expect((await review('jobmanager.rpc.address: localhost\n'))[0]!.settings).toEqual({});
});

test('names the key and the file of a bad value', async () => {
  await expect(review('execution.checkpointing.interval: soon\n')).rejects.toThrow(
    /config\.yaml: .*execution\.checkpointing\.interval/,
  );
});

test('names the line of broken YAML', async () => {
  await expect(review('execution:\n  checkpointing:\n    interval: "30')).rejects.toThrow('line 3');
});

test('fills what the files of one job leave unknown, and keeps namesakes apart', async () => {
  expect(await review(FLAT, goodCheckpoint(1))).toMatchObject([{ run: { flinkJobId: JOB }, settings: SETTINGS }]);
  expect((await review(FLAT, FLAT)).map(({ name }) => name)).toEqual(['config.yaml', 'config.yaml (2)']);
});

test('reads a file up to the size limit', async () => {
  expect(await review(FLAT.padEnd(MAX_CONFIG_LENGTH, '#'))).toHaveLength(1);
  await expect(review(FLAT.padEnd(MAX_CONFIG_LENGTH + 1, '#'))).rejects.toThrow('is not recognised');
});

test('gives a result or a refusal for any YAML-like text', async () => {
  const words = [
    'execution',
    'checkpointing',
    'interval',
    '__proto__',
    'spec',
    'data',
    'items',
    'kind: FlinkDeployment',
    'kind: ConfigMap',
  ];
  const marks = [
    ':',
    ': ',
    '\n',
    '\n  ',
    '.',
    '&a ',
    '*a',
    '<<: ',
    '- ',
    '[',
    '{',
    '"',
    '---\n',
    '? ',
    '!!set ',
    '3s',
    FLAT,
  ];
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...words, ...marks), { maxLength: 25, size: 'max' }), async (parts) => {
      const runs = await review(parts.join('')).catch(onlyRefusals);
      expect(JSON.stringify(runs ?? [])).not.toContain('hunter2');
    }),
    { seed: 6, numRuns: 300 },
  );
});
