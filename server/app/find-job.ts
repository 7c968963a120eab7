import type { History } from '../model/history.js';
import { plainLine } from '../text/format.js';
import { refusal } from '../text/refusal.js';
import { serverText } from '../text/server.js';

/** The id of the job that someone means by its id, its name, or the Flink job id of one of its runs. */
export async function findJob(history: History, given: string): Promise<string> {
  const jobs = await history.jobs();
  const named = jobs.filter(({ name }) => name === given);
  const idsOf = (some: typeof jobs): string => plainLine(some.map(({ id }) => id).join(', '), 1000);
  if (jobs.some(({ id }) => id === given)) return given;
  if (named.length > 1)
    throw refusal('conflict', serverText, (text) => text.ambiguousJob(plainLine(given), idsOf(named)));
  const jobId = named[0]?.id ?? (await history.jobIdOfRun(given));
  if (jobId) return jobId;
  throw refusal('not-found', serverText, (text) =>
    [text.noSuchJob(plainLine(given)), ...(jobs.length > 0 ? [text.knownJobs(idsOf(jobs))] : [])].join(' '),
  );
}
