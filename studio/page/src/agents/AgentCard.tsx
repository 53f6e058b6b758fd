import { useSignal } from "@preact/signals";
import { formatNumber, withUnit } from "../format";
import { AgentLink } from "../negotiation/AgentLink";
import type { Agent } from "../protocol";
import { placements } from "../state/run";
import { inspection, pane } from "../state/selection";
import { CodeInput } from "../ui/CodeInput";
import { Form, SourceLink } from "../ui/parts";
import { kill, setPriority, takesCommands, toggleSuspended } from "./commands";
import { heldFor, isAtWork, managerOf } from "./names";

export function AgentCard({ agent }: { agent: Agent }) {
  const { organisational, intrinsic, relevance, priority } = agent;
  return (
    <section class="agent-card" aria-label="Selected agent">
      <div class="inline">
        <span class="grow clipped" title={agent.path}>
          <span class="muted">{agent.kind}</span> <b>{agent.agent}</b>
        </span>
        <SourceLink place={agent.place} />
      </div>
      {isAtWork(agent) && (
        <dl class="figures">
          {Object.entries({ organisational, intrinsic, relevance, priority }).map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>
                <button
                  class="link number"
                  title="Show how it is worked out"
                  onClick={() => (pane.value = "Calculation")}
                >
                  {formatNumber(value)}
                </button>
              </dd>
            </div>
          ))}
        </dl>
      )}
      {agent.status === "suspended" && <WhySuspended agent={agent} />}
      {factsOf(agent).map((fact) => (
        <p key={fact}>{fact}</p>
      ))}
      {agent.plans.length > 0 && <Plans plans={agent.plans} />}
      {takesCommands(agent) && <Commands agent={agent} />}
    </section>
  );
}

function WhySuspended({ agent }: { agent: Agent }) {
  const agents = inspection.value?.agents ?? [];
  const manager = managerOf(agent, agents);
  const rival = agents.find((it) => it.intention && isAtWork(it) && managerOf(it, agents) === manager);
  if (agent.is_suspended_by_command) return <p>A command has suspended it.</p>;
  if (manager && !isAtWork(manager)) {
    return (
      <p>
        It is suspended with <AgentLink path={manager.path} />.
      </p>
    );
  }
  if (!rival || agent.utility === null) return <p>It is suspended while its contract's condition does not hold.</p>;
  return (
    <p>
      It waits while <AgentLink path={rival.path} /> runs, whose utility is {formatNumber(rival.utility ?? 0)}
      {(rival.utility ?? 0) < agent.utility && " before its manager's commitment is added"}.
    </p>
  );
}

function factsOf(agent: Agent): string[] {
  const { status, reason, utility, tool, motion, partner, kind, leaving, exit, holds } = agent;
  const partnerName = () => placements.value.find((it) => it.id === partner)?.name ?? `actor ${partner ?? ""}`;
  const until = (duration: number | null) =>
    duration === null ? "until the host reports" : `of ${withUnit(duration, "s")}`;
  const facts = [
    status !== "working" &&
      status !== "suspended" &&
      (reason ? `Failed: ${reason}` : `It is ${status}${status === "waiting" ? " for an exit" : ""}.`),
    leaving !== null && `Leaving ${leaving.from ?? ""} → ${leaving.to}`,
    exit !== null && `Exit step: ${withUnit(exit.elapsed, "s")} of at most ${withUnit(exit.timeout, "s")}`,
    ...holds.map((hold) => `${hold.condition} has held for ${heldFor(hold)}`),
    utility !== null && `Utility ${formatNumber(utility)}`,
    tool !== null && `Using ${tool}`,
    motion !== null && `Action ${motion.id}: ${withUnit(motion.elapsed, "s")} ${until(motion.duration)}`,
    partner !== null && `Done ${kind === "envoy" ? "by" : "for"} ${partnerName()}`,
  ];
  return facts.filter((it) => it !== false);
}

function Plans({ plans }: Pick<Agent, "plans">) {
  return (
    <ul class="plans" aria-label="Plans">
      {plans.map(({ name, verdict, utility, reason }, index) => (
        <li key={index}>
          <span class={verdict === "chosen" ? "" : "muted"}>{name}</span>{" "}
          <span class={`chip ${verdict}`}>{verdict.replaceAll("_", " ")}</span>
          {utility !== null && <span class="muted"> utility {formatNumber(utility)}</span>}
          {reason && <div class="muted reason">{reason}</div>}
        </li>
      ))}
    </ul>
  );
}

function Commands({ agent }: { agent: Agent }) {
  const priority = useSignal("");
  return (
    <Form label="Direct the agent" onSubmit={() => setPriority(agent, priority.value)}>
      <button type="button" class="danger" title="End it (Delete, in the tree)" onClick={() => kill(agent)}>
        Kill
      </button>
      <button type="button" title="S, in the tree" onClick={() => toggleSuspended(agent)}>
        {agent.is_suspended_by_command ? "Resume" : "Suspend"}
      </button>
      <CodeInput label="Priority of the contract" text={priority} placeholder="priority" required />
      <button title="Replace the priority that its contract gives it">Set</button>
    </Form>
  );
}
