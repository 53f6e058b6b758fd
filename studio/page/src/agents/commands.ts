// What the tree can tell an agent.
import { direct } from "../direction/direct";
import type { Agent } from "../protocol";
import { complaint } from "../state/actions";
import { actorName } from "../state/selection";
import { hasEnded, isEnding } from "./names";

/** The actor has no path to be named by. */
export function takesCommands(agent: Agent): boolean {
  return agent.path !== "" && !hasEnded(agent) && !isEnding(agent);
}

function command(agent: Agent, verb: string, argument = "") {
  if (actorName.value === null || !takesCommands(agent)) return;
  void direct([actorName.value], `${verb} ${agent.exact_path} ${argument}`.trim()).then((it) => (complaint.value = it));
}

export function kill(agent: Agent) {
  command(agent, "kill");
}

export function toggleSuspended(agent: Agent) {
  command(agent, agent.is_suspended_by_command ? "resume" : "suspend");
}

export function setPriority(agent: Agent, priority: string) {
  command(agent, "priority", priority);
}
