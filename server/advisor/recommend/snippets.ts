import type { Snippets } from '../../model/advice.js';
import { isAtLeast } from '../../model/flink-version.js';
import { writeOptions } from '../../model/read-settings.js';
import type { FlinkOptions, Settings } from '../../model/settings.js';

// Keys and values here are ours alone: nothing that a job or a file says is ever copied into a snippet.

const LAST_RELEASE_WITH_OLD_KEYS = '1.19';
const NEWEST_RELEASE = '2.2';

/** With no version to go by, a renamed key is given in both spellings: Flink passes over the one it does not know. */
export function optionsFor(changes: Settings, flinkVersion: string | undefined, embedded: boolean): FlinkOptions {
  if (embedded) return writeOptions(changes);
  if (flinkVersion !== undefined) return writeOptions(changes, flinkVersion);
  return { ...writeOptions(changes, NEWEST_RELEASE), ...writeOptions(changes, LAST_RELEASE_WITH_OLD_KEYS) };
}

export function snippetsOf(options: FlinkOptions, flinkVersion = NEWEST_RELEASE): Snippets {
  const entries = Object.entries(options);
  if (entries.length === 0) return { yaml: '', sql: '', java: '', flinkDeployment: '' };
  const lines = (write: (key: string, value: string) => string): string =>
    entries.map(([key, value]) => `${write(key, value)}\n`).join('');
  const environment = isAtLeast(flinkVersion, '1.12')
    ? 'StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment(config);\n'
    : 'env.configure(config, Thread.currentThread().getContextClassLoader());\n';
  return {
    // flink-conf.yaml keeps quotes as part of the value, so there are none.
    yaml: lines((key, value) => `${key}: ${value}`),
    sql: lines((key, value) => `SET '${key}' = '${value}';`),
    java: `Configuration config = new Configuration();\n${lines((key, value) => `config.setString("${key}", "${value}");`)}${environment}`,
    flinkDeployment: `spec:\n  flinkConfiguration:\n${lines((key, value) => `    ${key}: "${value}"`)}`,
  };
}
