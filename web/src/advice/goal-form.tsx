import type { JSX } from 'preact';
import type { AdviceRequest } from '../../../server/model/advice.js';
import { GOALS } from '../../../server/model/vocabulary.js';
import { advicePageText } from '../../../server/text/page-advice.js';
import { textOf } from '../preferences.js';
import { Segmented } from '../ui/field.js';
import { useUrlState } from '../url-state.js';
import { LIMIT_BOUNDS } from './advice-url.js';
import { AmountInput } from './amount-input.js';

const LIMITS = Object.keys(LIMIT_BOUNDS) as (keyof typeof LIMIT_BOUNDS)[];

export function GoalForm({ request }: { request: AdviceRequest }): JSX.Element {
  const text = textOf(advicePageText);
  const [, changeUrl] = useUrlState();
  const goal = request.goal ?? 'keep';
  return (
    <div class="goal-form">
      <div class="field">
        <span class="goal-label">{text.goal}</span>
        <div>
          <Segmented
            label={text.goal}
            value={goal}
            choices={GOALS.map((choice) => [choice, text.goals[choice].name] as const)}
            onChoose={(choice) => changeUrl({ goal: choice === 'keep' ? undefined : choice }, { replace: true })}
          />
        </div>
        <p class="small muted">{text.goals[goal].help}</p>
      </div>
      {LIMITS.map((limit) => (
        <AmountInput
          key={limit}
          kind="duration"
          label={text.limits[limit].label}
          placeholder={text.limits[limit].unset}
          bounds={LIMIT_BOUNDS[limit]}
          value={request[limit]}
          onCommit={(value) => changeUrl({ [limit]: value }, { replace: true })}
        />
      ))}
    </div>
  );
}
