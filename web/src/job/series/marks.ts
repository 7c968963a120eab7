import type { AnnotationOptions } from 'chartjs-plugin-annotation';
import { controlsText } from '../../../../server/text/page-controls.js';
import { overviewText } from '../../../../server/text/page-overview.js';
import { color } from '../../charts/colors.js';
import { textOf } from '../../preferences.js';
import type { LegendEntry } from '../../ui/legend.js';
import type { Backdrop } from '../job-queries.js';
import type { Span } from './series.js';

const MARK_TOKENS = { run: 'muted', restart: 'critical', fault: 'phase-alignment', gap: 'phase-start-delay' } as const;
type MarkKind = keyof typeof MARK_TOKENS;

export interface Mark extends Span {
  kind: MarkKind;
  label?: string;
}

/** Marks closer together than this share of the width are drawn once. */
const RESOLUTION = 1 / 300;

function allMarks({ runs, incidents }: Backdrop): Mark[] {
  const at = (timestamp: number, kind: MarkKind, label?: string): Mark => ({
    kind,
    from: timestamp,
    to: timestamp,
    label,
  });
  const fromIncidents = incidents.flatMap((incident): Mark[] => {
    if (incident.kind === 'gap') return [{ kind: 'gap', from: incident.timestamp, to: incident.until }];
    if (incident.kind === 'exception') return [at(incident.timestamp, 'restart')];
    if (incident.kind === 'state' && incident.state === 'RESTARTING') return [at(incident.timestamp, 'restart')];
    if (incident.kind !== 'fault') return [];
    const text = textOf(controlsText);
    return [at(incident.timestamp, 'fault', text.faultSwitched(text.faults[incident.fault].label, incident.on))];
  });
  return [...runs.map((run) => at(run.startedAt, 'run')), ...fromIncidents];
}

export function marksIn(span: Span, backdrop: Backdrop): Mark[] {
  const column = (timestamp: number): number =>
    Math.floor((timestamp - span.from) / (span.to - span.from) / RESOLUTION);
  const visible = allMarks(backdrop).filter((mark) => mark.to >= span.from && mark.from <= span.to);
  return [...new Map(visible.map((mark) => [`${mark.kind} ${column(mark.from)} ${column(mark.to)}`, mark])).values()];
}

export const annotationsOf = (marks: Mark[]): AnnotationOptions[] =>
  marks.map(({ kind, from, to }) => {
    const token = MARK_TOKENS[kind];
    const common = { adjustScaleRange: false, borderWidth: 1, drawTime: 'beforeDatasetsDraw' } as const;
    if (kind !== 'gap') return { type: 'line', ...common, scaleID: 'x', value: from, borderColor: color(token, 0.8) };
    const place = { xMin: from, xMax: to };
    return { type: 'box', ...common, ...place, backgroundColor: color(token, 0.14), borderColor: color(token, 0.4) };
  });

export const legendOfMarks = (marks: Mark[]): LegendEntry[] =>
  [...new Set(marks.map((mark) => mark.kind))].map((kind) => ({
    label: textOf(overviewText).marks[kind],
    token: MARK_TOKENS[kind],
    shape: kind === 'gap' ? 'faint' : 'tick',
  }));
