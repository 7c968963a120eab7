export const MAX_FILES = 2000;
/** Flink job ids in one import. */
export const MAX_JOBS = 50_000;
/** Gzip can make a small file endless. */
export const MAX_TEXT_BYTES = 64 * 2 ** 30;
/** JSON is read whole: this is for one archive, or for all saved replies together. */
export const MAX_JSON_LENGTH = 256 * 2 ** 20;
export const MAX_CONFIG_LENGTH = 2 ** 20;
