import type { Agent, HoldView } from "../protocol";
import { lastName, withUnit } from "../format";

export function shortName({ path, agent }: Agent): string {
  return path ? lastName(path) : agent;
}

/** `agents` are in the order of the tree. */
export function managerOf(agent: Agent, agents: Agent[]): Agent | undefined {
  return agents.slice(0, agents.indexOf(agent)).findLast((it) => it.depth < agent.depth);
}

export function isAtWork({ status }: Agent): boolean {
  return status === "working" || status === "blocked";
}

export function hasEnded({ status }: Agent): boolean {
  return status === "done" || status === "killed" || status === "failed";
}

/** An agent that is ending runs its exits, and heeds nothing else. */
export function isEnding({ leaving, states }: Agent): boolean {
  return leaving !== null && !states.includes(leaving.to);
}

export function heldFor({ elapsed, duration }: HoldView): string {
  return withUnit(elapsed, "s") + (duration === null ? "" : ` of ${withUnit(duration, "s")}`);
}
