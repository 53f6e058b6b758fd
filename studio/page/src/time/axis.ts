// The axis of time that the timeline and the charts share.
import { computed, signal } from "@preact/signals";
import type { TargetedPointerEvent } from "preact";
import { fraction } from "../numbers";
import { seek } from "../state/actions";
import { firstTick, lastTick } from "../state/run";
import { pressAndDrag } from "../ui/input";

/** The run's end may move, but not while the pointer drags along the axis. */
const held = signal<number | null>(null);
export const axisEnd = computed(() => held.value ?? lastTick.value);

/** From 0 to 1. */
export function along(tick: number): number {
  return fraction(tick, [firstTick.value, axisEnd.value], 0);
}

export function percentAlong(tick: number): string {
  return `${Math.min(along(tick), 1) * 100}%`;
}

export function tickAt(across: number): number {
  return firstTick.value + across * (axisEnd.value - firstTick.value);
}

const dragging = pressAndDrag(([across]) => seek(tickAt(across)));

export const scrubbing = {
  ...dragging,
  onPointerDown: (event: TargetedPointerEvent<Element>) => {
    if (event.button === 0) held.value = lastTick.value;
    dragging.onPointerDown(event);
  },
  onLostPointerCapture: () => (held.value = null),
};
