/** Whether a Flink version such as 1.17.2 or 1.15-vvr-6.0 is this `major.minor` release or a later one. */
export function isAtLeast(version: string, release: string): boolean {
  const [major = 0, minor = 0] = numbersOf(version);
  const [wantedMajor = 0, wantedMinor = 0] = numbersOf(release);
  return major > wantedMajor || (major === wantedMajor && minor >= wantedMinor);
}

const numbersOf = (version: string): number[] => version.match(/\d+/g)?.map(Number) ?? [];
