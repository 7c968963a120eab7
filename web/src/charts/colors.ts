import { computed } from '@preact/signals';
import { theme } from '../preferences.js';

// Reading a style is slow, so each theme's colours are read once.
const palette = computed(() => ({ theme: theme.value, colors: new Map<string, string>() }));

/** A design token's colour in the present theme, for a canvas: `color('accent')`, `color('critical', 0.2)`. */
export function color(token: string, opacity = 1): string {
  const { colors } = palette.value;
  const solid = colors.get(token) ?? getComputedStyle(document.documentElement).getPropertyValue(`--${token}`);
  colors.set(token, solid);
  return opacity === 1 ? solid : `color-mix(in srgb, ${solid} ${opacity * 100}%, transparent)`;
}
