import type { Cause, Finding, FindingOf } from '../../model/diagnosis.js';
import type { WordedFinding } from '../../model/finding.js';
import type { Language } from '../../text/catalogue.js';
import { findingText } from '../../text/findings.js';
import { plainLine } from '../../text/format.js';

const NAME_LENGTH = 80;

export function wordFinding(finding: Finding, language: Language): WordedFinding {
  const { cause, severity, operator, subtask, symptomOf, doubt, checkpoints } = finding;
  return {
    cause,
    severity,
    operator: operator?.name,
    operatorId: operator?.id,
    subtask,
    symptomOf,
    uncertain: doubt && true,
    ...sentencesFor(finding as FindingOf<Cause>, language),
    collect: doubt && findingText[language].collect[doubt],
    checkpoints,
  };
}

function sentencesFor<Named extends Cause>(
  { cause, figures, operator, subtask }: FindingOf<Named>,
  language: Language,
): Pick<WordedFinding, 'title' | 'message' | 'remedy'> {
  const text = findingText[language];
  const name = operator && plainLine(operator.name, NAME_LENGTH);
  const who = name !== undefined && subtask !== undefined ? text.subtask(name, subtask) : name;
  return text.causes[cause](figures, who);
}
