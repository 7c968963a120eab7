import { catalogue } from './catalogue.js';

interface Entry {
  title: string;
  message: string;
  remedy: string;
}

const entry = (title: string, message: string, remedy: string): Entry => ({ title, message, remedy });

const en = {
  unalignedOverlap: entry(
    'Flink will reject these settings',
    'Unaligned checkpoints are on, and more than one checkpoint may run at once.',
    'Allow one concurrent checkpoint.',
  ),
  noDirectory: entry(
    'File-system storage has no directory',
    'A job does not start with this storage unless its code gives a checkpoint directory.',
    'Set a durable checkpoint directory.',
  ),
  inMemory: entry(
    "Checkpoints are kept in the JobManager's memory",
    "They fail once a subtask's state passes 5 MB.",
    'Use file-system storage with a durable directory.',
  ),
  unalignedAtLeastOnce: entry(
    'Unaligned checkpoints have no effect',
    'Flink switches them off under at-least-once, without an error.',
    'Use exactly-once, or remove the setting.',
  ),
  incrementalOnHeap: entry(
    'Incremental checkpoints have no effect',
    'The heap state backend always writes everything.',
    'Use RocksDB if the state is large, or remove the setting.',
  ),
  restartWithoutType: entry(
    'Restart parameters may be ignored',
    'A restart strategy has parameters here, but no strategy is chosen.',
    'Name the strategy that they belong to.',
  ),
  pauseAboveInterval: entry(
    'The minimum pause is longer than the interval',
    'The pause then sets the pace, and checkpoints come less often than the interval says.',
    'Set the interval that you want, and a pause of about half of it.',
  ),
  subSecond: entry(
    'The interval is under a second',
    'Few jobs checkpoint that quickly, and those that cannot run them back to back.',
    'Check it against measured durations, from the running job or its log.',
  ),
};

export type ConfigCheck = keyof typeof en;

export const configReviewText = catalogue(en, {
  unalignedOverlap: entry(
    'Flink 会拒绝这些配置',
    '启用了非对齐检查点，同时又允许多个检查点并发。',
    '把最大并发数设为 1。',
  ),
  noDirectory: entry(
    '文件系统存储缺少目录',
    '除非作业代码指定了检查点目录，否则作业无法启动。',
    '设置一个持久的检查点目录。',
  ),
  inMemory: entry(
    '检查点存放在 JobManager 内存中',
    '任一子任务的状态超过 5 MB 后，检查点就会失败。',
    '改用文件系统存储和持久目录。',
  ),
  unalignedAtLeastOnce: entry(
    '非对齐检查点不会生效',
    '在至少一次模式下，Flink 会将其关闭且不报错。',
    '改用精确一次，或删除此项。',
  ),
  incrementalOnHeap: entry(
    '增量检查点不会生效',
    '堆内存状态后端总是写入全部状态。',
    '状态较大时改用 RocksDB，否则删除此项。',
  ),
  restartWithoutType: entry('重启参数可能被忽略', '配置了重启策略的参数，却没有选择策略。', '指明这些参数所属的策略。'),
  pauseAboveInterval: entry(
    '最小间歇长于间隔',
    '此时节奏由间歇决定，检查点比间隔所示的更稀疏。',
    '设置所需的间隔，并把间歇设为它的一半左右。',
  ),
  subSecond: entry(
    '间隔不足一秒',
    '很少有作业能这么快完成检查点，做不到时检查点就会首尾相接。',
    '用运行中的作业或其日志里的实测耗时来核对。',
  ),
});
