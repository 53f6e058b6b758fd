import { computed, effect, signal } from "@preact/signals";
import { remembered } from "./remembered";

const system = matchMedia("(prefers-color-scheme: dark)");
const isSystemDark = signal(system.matches);
system.addEventListener("change", () => (isSystemDark.value = system.matches));

/** Until the user chooses, the theme is the system's. */
export const prefersDark = remembered<boolean | null>("dark", null);
export const isDark = computed(() => prefersDark.value ?? isSystemDark.value);

const SERIES = 8;

/** A CSS value for the nth of the colours that tell things apart. */
export function seriesColour(index: number): string {
  return `var(--series-${index % SERIES})`;
}

function applyTheme() {
  document.documentElement.dataset.theme = isDark.value ? "dark" : "light";
}
effect(applyTheme);

/** The style sheet's colours, for a canvas, which cannot read them itself. */
export const palette = computed(() => {
  applyTheme();
  const style = getComputedStyle(document.documentElement);
  const read = (name: string) => style.getPropertyValue(`--${name}`).trim();
  return {
    ground: read("ground"),
    land: read("land"),
    grid: read("grid"),
    ink: read("ink"),
    muted: read("muted"),
    accent: read("accent"),
    bad: read("bad"),
    font: style.fontFamily,
    series: Array.from({ length: SERIES }, (_, index) => read(`series-${index}`)),
  };
});

export type Palette = typeof palette.value;
