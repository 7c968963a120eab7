/** One of Flink's replies, or a part of one. */
export type FlinkJson = Record<string, unknown>;

/** Flink's own mark for a figure that it does not know. */
export const UNKNOWN = -1;

/** The interval of a job that does not checkpoint is Java's largest long, which a double can only come near. */
export const NEVER = 2 ** 63;

export const flinkJsonText = (reply: unknown): string =>
  JSON.stringify(reply).replace(`"interval":${NEVER}`, '"interval":9223372036854775807');
