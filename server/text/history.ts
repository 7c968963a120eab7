import { catalogue } from './catalogue.js';

export const historyText = catalogue(
  {
    newer: (file: string, found: number, known: number): string =>
      `${file} was written by a newer Checkpoint Lens (format ${found}; this version reads up to ${known}). It has not been changed. Upgrade, or use another data directory.`,
    foreign: (file: string): string =>
      `${file} is not a Checkpoint Lens history. It has not been changed. Move it away, or use another data directory.`,
    locked: (file: string): string =>
      `${file} is locked by another program. Recording resumes when that program ends its transaction.`,
    damaged: (file: string): string =>
      `${file} is damaged. Stop the server and restore a backup, or move the file away to start a new history.`,
    readOnly: (file: string): string =>
      `${file} is read-only. Give this user write access to it, to its -wal and -shm files and to its directory.`,
    readOnlyDisk: (file: string): string =>
      `${file} is on a read-only disk. Mount the disk for writing, or use a folder on another.`,
    full: (file: string): string => `There is no room to write ${file}: the disk is full. Free some space.`,
    diskError: (file: string, code: string): string =>
      `The disk failed a read or write of ${file} (${code}). Check its free space, quota and file size limit.`,
    cannotOpen: (file: string): string =>
      `${file} cannot be opened. Check that it is a file, and that this user may write to it and to its directory.`,
    backupExists: (file: string): string => `${file} already exists. A backup never replaces a file.`,
    badCursor: 'This cursor does not belong to this sort order. Use the nextCursor of the previous page.',
    badCheckpoint: (id: string, time: string): string =>
      `A checkpoint needs a whole id and a trigger time, but this one has id ${id} and time ${time}. Nothing was recorded.`,
    closed: 'The history has been closed.',
  },
  {
    newer: (file, found, known) =>
      `${file} 由更新版本的 Checkpoint Lens 写入（格式 ${found}，本版本最高支持 ${known}）。文件未被改动。请升级，或改用其他数据目录。`,
    foreign: (file) => `${file} 不是 Checkpoint Lens 的历史库。文件未被改动。请将其移走，或改用其他数据目录。`,
    locked: (file) => `${file} 被其他程序锁定。该程序结束事务后将恢复记录。`,
    damaged: (file) => `${file} 已损坏。请停止服务并从备份恢复，或移走该文件以新建历史库。`,
    readOnly: (file) => `${file} 为只读。请授予当前用户对该文件、其 -wal 和 -shm 文件及所在目录的写权限。`,
    readOnlyDisk: (file) => `${file} 位于只读磁盘上。请以可写方式挂载该磁盘，或改用其他磁盘上的目录。`,
    full: (file) => `磁盘已满，无法写入 ${file}。请释放空间。`,
    diskError: (file, code) => `读写 ${file} 时磁盘出错（${code}）。请检查剩余空间、配额和文件大小限制。`,
    cannotOpen: (file) => `无法打开 ${file}。请确认它是文件，且当前用户对它及所在目录有写权限。`,
    backupExists: (file) => `${file} 已存在。备份不会覆盖任何文件。`,
    badCursor: '该游标不属于当前排序方式。请使用上一页返回的 nextCursor。',
    badCheckpoint: (id, time) =>
      `检查点必须有整数 ID 和触发时间，但该检查点的 ID 为 ${id}、时间为 ${time}。未记录任何内容。`,
    closed: '历史库已关闭。',
  },
);
