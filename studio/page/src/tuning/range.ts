import { roundStep } from "../numbers";
import type { Tunable } from "../protocol";

/** A slider's ends and step. They go by the file's value, unless one beyond them has been typed. */
export function rangeOf({ kind, saved, value, whole }: Tunable) {
  const size = Math.max(Math.abs(saved) * 3, kind === "priority" || whole ? 10 : 0) || 10;
  const fine = roundStep(size / 100);
  const step = whole ? Math.max(fine, 1) : fine;
  const onStep = (number: number) =>
    Number((Math.sign(number) * Math.ceil(Math.abs(number) / step) * step).toPrecision(12));
  const isSigned = kind !== "priority" && saved <= 0;
  return { min: onStep(Math.min(isSigned ? -size : 0, value)), max: onStep(Math.max(size, value)), step };
}
