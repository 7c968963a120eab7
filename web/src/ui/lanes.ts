/** A lane for each span, counted from 0, such that spans which overlap get different ones. They must come in order of `from`. */
export function lanesOf(spans: readonly { from: number; to: number }[]): number[] {
  const laneEnds: number[] = [];
  return spans.map(({ from, to }) => {
    const free = laneEnds.findIndex((end) => end <= from);
    const lane = free === -1 ? laneEnds.length : free;
    laneEnds[lane] = to;
    return lane;
  });
}
