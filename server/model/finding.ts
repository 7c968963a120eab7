import Type, { type Static } from 'typebox';
import { figure, flag, words } from './fields.js';
import { SEVERITIES } from './vocabulary.js';

/** A finding put into words, in the reader's language. */
export const WordedFinding = Type.Object({
  cause: Type.String({ description: 'Also the anchor of its section in the tuning guide' }),
  severity: Type.Enum(SEVERITIES),
  operator: words("The operator's name"),
  operatorId: words("The operator's id"),
  subtask: figure('Where one stands out'),
  symptomOf: words('The cause of the finding that explains this one'),
  uncertain: flag('The data is too thin to be sure, or fits another cause as well'),
  title: Type.String(),
  message: Type.String({ description: "What is wrong, in the job's own figures" }),
  remedy: Type.String(),
  collect: words('What to collect to be sure'),
  checkpoints: Type.Array(Type.String(), { description: 'Keys of the checkpoints that show it' }),
});
export type WordedFinding = Static<typeof WordedFinding>;
