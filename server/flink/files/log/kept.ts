import { withoutCredentials } from '../../replies.js';

/**
 * A piece of a log, fit to be kept: without credentials, and copied, since V8's substrings keep their whole parent
 * alive, which here is a block of the log.
 */
export const kept = (text: string): string => Buffer.from(withoutCredentials(text)).toString();
