import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { optionsFor, snippetsOf } from '../../server/advisor/recommend/snippets.js';
import { QUICK_START } from '../support/flink.js';
import { installFlink, TESTED_VERSIONS } from '../support/flink-install.js';
import { describeWith } from '../support/requirements.js';

const CHANGES = {
  intervalMs: 1500,
  minPauseMs: 500,
  timeoutMs: 60_000,
  tolerableFailures: 5,
  unaligned: true,
  incremental: true,
  retention: 'RETAIN_ON_CANCELLATION',
  restartStrategy: 'exponential-delay',
  bufferDebloat: true,
} as const;

/** Takes each snippet the way that Flink would, and prints what Flink then holds. */
const program = (javaSnippet) => `
import java.nio.file.*;
import org.apache.flink.configuration.*;
import org.apache.flink.streaming.api.environment.*;
import org.apache.flink.table.api.*;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.operations.command.SetOperation;

public class Snippets {
  public static void main(String[] args) throws Exception {
    ${javaSnippet}
    show("java", env);
    show("yaml", StreamExecutionEnvironment.getExecutionEnvironment(GlobalConfiguration.loadConfiguration(args[0])));
    Configuration session = new Configuration();
    var parser = ((TableEnvironmentImpl) TableEnvironment.create(EnvironmentSettings.inStreamingMode())).getParser();
    for (String statement : Files.readAllLines(Path.of(args[0], "set.sql"))) {
      SetOperation set = (SetOperation) parser.parse(statement).get(0);
      session.setString(set.getKey().get(), set.getValue().get());
    }
    show("sql", StreamExecutionEnvironment.getExecutionEnvironment(session));
  }

  static void show(String form, StreamExecutionEnvironment env) {
    CheckpointConfig held = env.getCheckpointConfig();
    ReadableConfig all = env.getConfiguration();
    System.out.println(form + ": " + java.util.List.of(
        held.getCheckpointInterval(), held.getMinPauseBetweenCheckpoints(), held.getCheckpointTimeout(),
        held.getTolerableCheckpointFailureNumber(), held.isUnalignedCheckpointsEnabled(),
        all.get(CheckpointingOptions.INCREMENTAL_CHECKPOINTS), held.isExternalizedCheckpointsEnabled(),
        all.get(RestartStrategyOptions.RESTART_STRATEGY), all.get(TaskManagerOptions.BUFFER_DEBLOAT_ENABLED)));
  }
}`;

describeWith('flink', 'the snippets', () => {
  it.each(TESTED_VERSIONS)('give Flink %s the advised settings', async (version) => {
    const folder = await mkdtemp(join(tmpdir(), 'snippets-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    const { java, yaml, sql } = snippetsOf(optionsFor(CHANGES, version, false), version);
    const files = { 'Snippets.java': program(java), 'config.yaml': yaml, 'set.sql': sql };
    for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);

    const jars = join(await installFlink(version), 'lib', '*');
    const command = [...QUICK_START, `-Djava.io.tmpdir=${folder}`, '-cp', jars, join(folder, 'Snippets.java'), folder];
    const { stdout } = await promisify(execFile)('java', command);

    for (const form of ['java', 'yaml', 'sql']) {
      expect(stdout).toContain(`${form}: [1500, 500, 60000, 5, true, true, true, exponential-delay, true]`);
    }
  });
});
