const TIMES = /^(timestamp|.*Timestamp|startedAt|endedAt|until|endToEndDuration|startDelay|alignment|sync|async|.*Ms)$/;
const SIZES = /^(.*Size|processedData|persistedData)$/;

/** A copy with `change` applied to every value, the innermost first. */
export const mapped = (evidence, change) => JSON.parse(JSON.stringify(evidence), change);

export const scaled = (evidence, { time = 1, size = 1 }) =>
  mapped(evidence, (key, value) => {
    if (typeof value !== 'number') return value;
    return TIMES.test(key) ? Math.round(value * time) : SIZES.test(key) ? Math.round(value * size) : value;
  });

/** The operators renamed to mislead, and every list of operators or subtasks turned round or rotated. */
export function disguised(evidence, seed) {
  const NAMES = ['Source: kafka', 'Sink: writer', 'window', '__proto__', '订单'];
  const renamed = new Map(
    evidence.run.operators.map(({ name }, place) => [name, `${NAMES[Math.abs(seed + place) % 5]} ${place}`]),
  );
  return mapped(evidence, (key, value) => {
    if (key === 'name') return renamed.get(value) ?? value;
    if (key === 'task') return value.replace(/^.*?(?= \(\d+\/)/, (name) => renamed.get(name) ?? name);
    if (key !== 'operators' && key !== 'subtasks') return value;
    const cut = Math.abs(seed) % (value.length || 1);
    const rotated = [...value.slice(cut), ...value.slice(0, cut)];
    return seed % 2 === 0 ? rotated : rotated.reverse();
  });
}
