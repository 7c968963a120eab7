import { basename } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { fieldOfKey, readOptions } from '../../model/read-settings.js';
import { keyFor } from '../../model/setting-keys.js';
import type { FlinkOptions, Settings } from '../../model/settings.js';
import type { Language } from '../../text/catalogue.js';
import { fileRefusal, filesText } from '../../text/files.js';
import { Refusal } from '../../text/refusal.js';
import { wordSettingProblem } from '../../text/settings.js';
import { type Fields, fieldsOf, textOf } from '../replies/json.js';

export interface SavedConfig {
  name: string;
  /** Only what the file states: the job's code may set the rest, an interval included. */
  settings: Settings;
  flinkVersion?: string;
}

const FLINK_KEY =
  /^(?:execution|state|jobmanager|taskmanager|parallelism|high-availability|rest|pipeline|table)\.[a-z]|^restart-strategy/i;
const MAX_DEPTH = 12;
/** Left for Helm, envsubst or the like to fill in. */
const PLACEHOLDER = /\$\{|\$\(|\{\{/;
const CODE_FENCE = /^```.*/gm;
const FLAT_LINE = /^[ \t]*([\w.$-]{1,200})[ \t]{0,9}:[ \t]+([^#\r\n]*)/gm;

/** `flink-conf.yaml`, nested `config.yaml`, or Kubernetes resources that hold either. Empty for any other text. */
export function readConfigFile(text: string, fileName: string): SavedConfig[] {
  return documentsIn(text.replace(CODE_FENCE, ''), fileName).flatMap((document) => {
    const items = Array.isArray(document.items) ? document.items.map(fieldsOf) : [document];
    return items.flatMap((item) => configIn(item, fileName) ?? []);
  });
}

/** A FlinkDeployment as `kubectl -o json` saves it is read here too. */
export function configIn(document: Fields, fileName: string): SavedConfig | undefined {
  const name = textOf(fieldsOf(document.metadata).name) ?? basename(fileName);
  const kind = textOf(document.kind)?.toLowerCase();
  if (kind === 'configmap') {
    const { 'config.yaml': nested, 'flink-conf.yaml': flat } = fieldsOf(document.data);
    const text = nested ?? flat;
    const options = typeof text === 'string' && optionsIn(documentsIn(text, fileName)[0] ?? {});
    return options ? { name, settings: settingsOf(options, fileName) } : undefined;
  }
  if (kind === 'flinkdeployment' || kind === 'flinksessionjob') {
    const spec = fieldsOf(document.spec);
    const options = optionsIn({
      ...fieldsOf(spec.flinkConfiguration),
      [keyFor('parallelism')]:
        fieldsOf(spec.job).parallelism ?? fieldsOf(spec.flinkConfiguration)[keyFor('parallelism')],
    });
    const flinkVersion = /^v(\d+)_(\d+)$/
      .exec(textOf(spec.flinkVersion) ?? '')
      ?.slice(1)
      .join('.');
    return { name, flinkVersion, settings: settingsOf(options ?? {}, fileName) };
  }
  const options = optionsIn(document);
  return options && { name, settings: settingsOf(options, fileName) };
}

/** Up to Flink 1.18 the file was not YAML but `key: value` lines, and many such files are not valid YAML. */
function documentsIn(text: string, fileName: string): Fields[] {
  const documents = parseAllDocuments(text, { schema: 'failsafe', uniqueKeys: false, merge: true, logLevel: 'silent' });
  const [error] = documents.flatMap((document) => document.errors);
  const badYaml = (line: number): Refusal => fileRefusal('invalid', (t) => t.badYaml(fileName, line));
  if (!error) {
    try {
      return documents.map((document) => fieldsOf(document.toJS()));
    } catch {
      throw badYaml(1);
    }
  }
  const nested = /^(?:execution|state|restart-strategy|spec|data):[ \t\r]*$/m.test(text);
  if (nested) throw badYaml(error.linePos?.[0].line ?? 1);
  return [Object.fromEntries([...text.matchAll(FLAT_LINE)].map(([, key, value]) => [key, unquoted(value!.trim())]))];
}

const unquoted = (value: string): string => value.replace(/^(["'])(.*)\1$/, '$2');

/** The allow-listed options, with nested keys joined by dots. Nothing if no key at all is Flink's. */
function optionsIn(document: Fields): FlinkOptions | undefined {
  const entries = flattened(document);
  if (!entries.some(([key]) => FLINK_KEY.test(key))) return undefined;
  return Object.fromEntries(
    entries.filter(([key, value]) => fieldOfKey(key) && value !== '' && !PLACEHOLDER.test(value)),
  );
}

/** An alias may lead back to its own mapping, so each mapping is entered once. */
function flattened(fields: Fields, path: string[] = [], entered = new Set<unknown>()): [string, string][] {
  return Object.entries(fields).flatMap(([key, value]): [string, string][] => {
    if (value === undefined || entered.has(value) || path.length > MAX_DEPTH) return [];
    if (typeof value !== 'object') return [[[...path, key].join('.'), textOf(String(value)) ?? '']];
    return flattened(fieldsOf(value), [...path, key], entered.add(value));
  });
}

function settingsOf(options: FlinkOptions, fileName: string): Settings {
  const { settings, problems } = readOptions(options);
  if (problems.length === 0) return settings;
  const say = (language: Language): string =>
    filesText[language].badSettings(
      fileName,
      problems.map((problem) => wordSettingProblem(problem, language)).join(' '),
    );
  throw new Refusal('invalid', { en: say('en'), zh: say('zh') });
}
