import type { JSX } from 'preact';
import type { Snippets } from '../../../server/model/advice.js';
import { advicePageText } from '../../../server/text/page-advice.js';
import { textOf } from '../preferences.js';
import { CopyButton } from '../ui/copy-button.js';
import { Segmented } from '../ui/field.js';
import { useUrlState } from '../url-state.js';

const FORMATS = [
  ['yaml', 'config.yaml'],
  ['sql', 'SQL'],
  ['java', 'Java'],
  ['flinkDeployment', 'FlinkDeployment'],
] as const;

export function SnippetPanel({ snippets }: { snippets: Snippets }): JSX.Element {
  const text = textOf(advicePageText);
  const [url, changeUrl] = useUrlState();
  const [format] = FORMATS.find(([name]) => name === url.format) ?? FORMATS[0];
  return (
    <div class="snippet stack tight">
      <div class="row spread">
        <Segmented
          label={text.format}
          value={format}
          choices={FORMATS}
          onChoose={(choice) => changeUrl({ format: choice }, { replace: true })}
        />
        <CopyButton value={snippets[format]} label={text.copySettings} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard */}
      <pre tabIndex={0}>{snippets[format]}</pre>
    </div>
  );
}
