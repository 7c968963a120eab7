import type { UseMutationResult } from '@tanstack/preact-query';
import type { CommandResult, JobCommand } from '../../../../server/model/controls.js';
import type { JobView } from '../../../../server/model/views.js';
import { apiSend } from '../../data/client.js';
import { useAction, useIsAdmin } from '../../data/queries.js';
import { jobPath } from '../../paths.js';

export type Command = UseMutationResult<CommandResult, Error, JobCommand>;

export const useCommand = (jobId: string): Command =>
  useAction((command: JobCommand) => apiSend<CommandResult>('POST', jobPath(jobId, 'commands'), command));

/** What this reader may ask of the job just now. */
export const useAllowedCommands = (job: JobView): JobCommand['kind'][] => (useIsAdmin() ? job.controls.commands : []);
