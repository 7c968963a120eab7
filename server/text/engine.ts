import { catalogue } from './catalogue.js';
import { plainLine } from './format.js';

const shown = (path: string): string => plainLine(path, 1000);

export const engineText = catalogue(
  {
    damaged: (path: string, damage: string): string => `The job cannot be restored: ${shown(path)} ${damage}.`,
    damage: {
      missing: 'is missing',
      size: 'is not the size that was written',
      checksum: 'does not match its checksum',
      format: 'is not in the format of Checkpoint Lens',
      version: 'was written by another version of Checkpoint Lens',
      layout: 'was written when the job had other steps or fields',
    },
    otherJob: (path: string, job: string): string => `${shown(path)} is a snapshot of another job, ${plainLine(job)}.`,
    unknownJob: (name: string, names: string): string =>
      `There is no sample job named "${plainLine(name)}". The sample jobs are ${names}.`,
    unknownSnapshot: (path: string): string =>
      `${shown(path)} is not one of this job's savepoints or retained checkpoints.`,
    needsFreshOutput: (path: string): string =>
      `Output has been committed that ${shown(path)} does not know of, so starting from it would repeat or lose records. ` +
      'Start it with a fresh output folder (--fresh-output on the command line).',
    alreadyStarted: 'The job has already been started. Cancel or stop it first.',
    notRunning: 'The job is not running just now.',
    snapshotFailed: (reason: string): string => `The snapshot failed: ${reason}`,
    diskFailed: (reason: string): string => `The job's files could not be read or written: ${reason}`,
    parallelism: (key: string, max: number): string =>
      `${key} must be a whole number from 1 to ${max} for a sample job.`,
    badRecords: (value: string): string => `--records must be a whole number above 0, not "${plainLine(value)}".`,
    badDefinition: (value: string): string => `-D takes key=value, not "${plainLine(value)}".`,
    fewerRecords: (read: string): string =>
      `This job has already read as far as record ${read}. Ask for at least that many, or use another --data-dir.`,
    progress: (records: string, rate: string): string => `${records} records, ${rate} a second`,
    checkpointCompleted: (id: number, duration: string, size: string): string =>
      `Checkpoint ${id} completed in ${duration} (${size})`,
    checkpointFailed: (id: number, reason: string): string => `Checkpoint ${id} failed: ${reason}`,
    restored: (path: string): string => `Restored from ${shown(path)}`,
    outputIn: (path: string): string => `Output is in ${shown(path)}`,
    finished: (job: string, records: string): string => `${job} has finished: ${records} records.`,
    alreadyFinished: (job: string, records: string): string => `${job} had already finished: ${records} records.`,
    suspended: (job: string): string => `${job} is suspended. The same command resumes it.`,
    failed: (job: string, reason: string): string => `${job} has failed. ${reason}`,
  },
  {
    damaged: (path, damage) => `无法恢复作业：${shown(path)} ${damage}。`,
    damage: {
      missing: '不存在',
      size: '的大小与写入时不一致',
      checksum: '与其校验和不符',
      format: '不是 Checkpoint Lens 的文件格式',
      version: '由其他版本的 Checkpoint Lens 写入',
      layout: '写入时作业的步骤或字段与现在不同',
    },
    otherJob: (path, job) => `${shown(path)} 是另一个作业 ${plainLine(job)} 的快照。`,
    unknownJob: (name, names) => `没有名为“${plainLine(name)}”的示例作业。可用的示例作业有：${names}。`,
    unknownSnapshot: (path) => `${shown(path)} 不是此作业的保存点或保留的检查点。`,
    needsFreshOutput: (path) =>
      `已提交的输出与 ${shown(path)} 不衔接，从它启动会重复或丢失记录。请使用新的输出目录启动（命令行中为 --fresh-output）。`,
    alreadyStarted: '作业已经启动。请先取消或停止它。',
    notRunning: '作业当前未在运行。',
    snapshotFailed: (reason) => `快照失败：${reason}`,
    diskFailed: (reason) => `无法读写作业的文件：${reason}`,
    parallelism: (key, max) => `示例作业的 ${key} 必须是 1 到 ${max} 之间的整数。`,
    badRecords: (value) => `--records 必须是大于 0 的整数，而不是“${plainLine(value)}”。`,
    badDefinition: (value) => `-D 的格式应为 key=value，而不是“${plainLine(value)}”。`,
    fewerRecords: (read) => `此作业已读到第 ${read} 条记录。请至少指定这么多条，或换一个 --data-dir。`,
    progress: (records, rate) => `${records} 条记录，每秒 ${rate} 条`,
    checkpointCompleted: (id, duration, size) => `检查点 ${id} 已完成，耗时 ${duration}（${size}）`,
    checkpointFailed: (id, reason) => `检查点 ${id} 失败：${reason}`,
    restored: (path) => `已从 ${shown(path)} 恢复`,
    outputIn: (path) => `输出位于 ${shown(path)}`,
    finished: (job, records) => `${job} 已完成：共 ${records} 条记录。`,
    alreadyFinished: (job, records) => `${job} 此前已完成：共 ${records} 条记录。`,
    suspended: (job) => `${job} 已挂起。再次运行同一命令即可继续。`,
    failed: (job, reason) => `${job} 已失败。${reason}`,
  },
);
