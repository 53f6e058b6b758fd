import { useSignal } from "@preact/signals";
import { formatNumber } from "../format";
import type { Agent } from "../protocol";
import { agentKeys, selectAgent, showSource } from "../state/selection";
import { type Row, Tree, toggled } from "../ui/Tree";
import { kill, toggleSuspended } from "./commands";
import { isAtWork, shortName } from "./names";

interface AgentRow extends Row {
  agent: Agent;
}

function rowsOf(agents: Agent[], closed: ReadonlySet<string>): AgentRow[] {
  const keys = agentKeys(agents);
  let hiddenBelow = Infinity;
  return agents.flatMap((agent, index) => {
    const [{ depth }, key] = [agent, keys[index] as string];
    if (depth > hiddenBelow) return [];
    const isOpen = (agents[index + 1]?.depth ?? 0) > depth ? !closed.has(key) : undefined;
    hiddenBelow = isOpen === false ? depth : Infinity;
    return { key, depth, isOpen, agent };
  });
}

export function AgentTree({ agents, current }: { agents: Agent[]; current: Agent | undefined }) {
  const closed = useSignal<ReadonlySet<string>>(new Set());
  const rows = rowsOf(agents, closed.value);
  return (
    <>
      <div class="tree-heading" aria-hidden="true">
        organisational × intrinsic × relevance = <b>priority</b>
      </div>
      <Tree
        label="Agents"
        rows={rows}
        current={rows.find((it) => it.agent === current)?.key}
        onSelect={({ key }) => selectAgent(key)}
        onToggle={({ key }) => (closed.value = toggled(closed.value, key))}
        keys={{
          Delete: ({ agent }) => kill(agent),
          s: ({ agent }) => toggleSuspended(agent),
          Enter: ({ agent }) => showSource(agent.place),
        }}
      >
        {({ agent }) => <AgentLine agent={agent} />}
      </Tree>
    </>
  );
}

function AgentLine({ agent }: { agent: Agent }) {
  const factors = [agent.organisational, agent.intrinsic, agent.relevance];
  return (
    <>
      <span class={`name ${agent.kind} ${isAtWork(agent) ? "" : "muted"}`} title={`${agent.kind} ${agent.agent}`}>
        {shortName(agent)}
      </span>
      {agent.state !== null && <span class="chip state">{agent.state}</span>}
      {agent.status !== "working" && <span class={`chip ${agent.status}`}>{agent.status}</span>}
      {agent.leaving && <span class="chip warning">leaving → {agent.leaving.to}</span>}
      {agent.exit && <span class="chip">on exit</span>}
      {agent.round !== null && <span class="chip">round {agent.round}</span>}
      {agent.intention && <span class="chip">intention</span>}
      {agent.spawned && <span class="chip">spawned</span>}
      {isAtWork(agent) && (
        <span class="factors number">
          <span class="muted">{factors.map((it) => formatNumber(it, 2)).join("×")}</span>
          <b>{formatNumber(agent.priority, 3)}</b>
        </span>
      )}
    </>
  );
}
