import type { Language } from '../../text/catalogue.js';
import { html, Markup } from './markup.js';

const STYLE = new Markup(`
:root { color-scheme: light dark; --ink: #1b2330; --soft: #566174; --line: #d9dee7; --wash: #f4f6f9; --info: #2160c4; --warning: #9a5b00; --critical: #c22836 }
@media (prefers-color-scheme: dark) { :root { --ink: #e4e8ef; --soft: #9ba6b8; --line: #343c4a; --wash: #1c222c; --info: #7db0ff; --warning: #f0b24d; --critical: #ff8791 } }
body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem; color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word }
h1 { margin: 0; overflow-wrap: anywhere } h2 { margin-top: 2rem; border-bottom: 1px solid var(--line) } h3 { margin: 0; font-size: 1rem }
header p, figcaption, th, dt { color: var(--soft) }
dl { display: flex; flex-wrap: wrap; gap: .75rem 2rem } dd { margin: 0; font-weight: 600 }
table { width: 100%; border-collapse: collapse; margin: 1rem 0; font-size: 14px } th, td { padding: .35rem .75rem .35rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top }
code, pre { font: 13px/1.5 ui-monospace, monospace } pre { padding: .75rem; background: var(--wash); white-space: pre-wrap }
article { margin: 1rem 0; padding: .1rem 1rem; border-left: 4px solid var(--tone); break-inside: avoid } article p { margin: .35rem 0 } article h3 span { color: var(--tone) }
.info { --tone: var(--info) } .warning { --tone: var(--warning) } .critical { --tone: var(--critical) } .symptom { margin-left: 1.5rem }
figure { margin: 1rem 0; break-inside: avoid } svg text { fill: var(--soft); font-size: 12px } circle { fill: var(--info) } path { fill: none }
.grid { stroke: var(--line) } .level { stroke: var(--soft); stroke-dasharray: 6 4 } .restore { stroke: var(--warning); stroke-dasharray: 2 3 } .failed { stroke: var(--critical); stroke-width: 2 }
`);

/** A whole document that needs no other file, and may load or run nothing. */
export const page = (title: string, language: Language, body: Markup): string =>
  html`<!doctype html>
<html lang="${language === 'zh' ? 'zh-CN' : 'en'}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
</head>
<body>${body}</body>
</html>
`.source;
