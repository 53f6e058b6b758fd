// Why a candidate lost, in plain words.
import { useSignal, useSignalEffect } from "@preact/signals";
import { counted, formatNumber } from "../format";
import type { Alternative, Choice, Factory, Removal, WhyNot as Answer } from "../protocol";
import { inspected, inspection, instead, pane, selectAgent } from "../state/selection";
import { CodeInput } from "../ui/CodeInput";
import { IconButton } from "../ui/Icon";
import { Form, Refused, SourceLink } from "../ui/parts";
import { AgentLink } from "./AgentLink";

const MOST_NAMED = 4;

const VERDICTS: Record<Answer["verdict"], string> = {
  chosen: "That is what was chosen.",
  removed: "A requirement rules it out.",
  outscored: "It is allowed, but scores less.",
  tie_break: "It scores the same, and lost the tie.",
  budget: "It is better, but the budget ended the search before it was found.",
  not_negotiated: "No engineer argued about it.",
  not_listed: "It is not in the list.",
};

function describeChoices(choices: Choice[]): string {
  return choices.map(({ factory, text }) => `${factory} = ${text}`).join(", ");
}

function factoryOf(choices: Choice[]): Factory | undefined {
  return inspection.value?.factories.find((it) => it.name === choices[0]?.factory);
}

export function WhyNot({ factory }: { factory: Factory }) {
  const draft = useSignal("");
  useSignalEffect(() => {
    draft.value = instead.value;
  });
  const answers = instead.value ? (inspection.value?.why_not ?? []) : [];
  return (
    <section class="why-not" aria-label="Why not">
      <Form label="Ask why not" onSubmit={() => (instead.value = draft.value.trim())}>
        <b>Why not</b>
        <CodeInput label="Values to ask about" text={draft} placeholder="click a candidate, or type one" />
        <IconButton
          icon="close"
          label="Clear the question"
          disabled={!instead.value}
          onClick={() => (instead.value = "")}
        />
      </Form>
      {instead.value && inspected.value?.instead && <Refused reason={inspected.value.refusal} />}
      {answers.map((answer, index) => (
        <Verdict key={index} answer={answer} />
      ))}
      {!instead.value && factory.alternative && <Comparison lead="Next best" alternative={factory.alternative} />}
    </section>
  );
}

function Verdict({ answer: { asked, verdict, best, removed_by } }: { answer: Answer }) {
  const isWhole = factoryOf(asked)?.group.length === asked.length;
  return (
    <>
      <p class={`verdict-text ${verdict}`}>{VERDICTS[verdict]}</p>
      {best && verdict !== "chosen" && <Comparison lead="At best" alternative={best} />}
      <Removals removals={removed_by} what={(count) => (isWhole ? "it" : `${counted(count, "combination")} with it`)} />
    </>
  );
}

function Comparison({ lead, alternative }: { lead: string; alternative: Alternative }) {
  const { choices, score, worse_for, better_for } = alternative;
  const won = factoryOf(choices)?.score ?? score;
  const margin =
    won === score ? "the same" : `${formatNumber(Math.abs(won - score), 3)} ${score < won ? "less" : "more"}`;
  return (
    <p>
      {lead}, <code>{describeChoices(choices)}</code> scores {margin}.
      <Effects lead="It is worse for" sign="−" effects={worse_for} />
      <Effects lead="It is better for" sign="+" effects={better_for} />
    </p>
  );
}

function Effects({ lead, sign, effects }: { lead: string; sign: string; effects: Alternative["worse_for"] }) {
  if (effects.length === 0) return null;
  return (
    <>
      {` ${lead} `}
      {effects.slice(0, MOST_NAMED).map(({ agent, by }, index) => (
        <span key={index}>
          {index > 0 && ", "}
          <AgentLink path={agent} /> ({sign}
          {formatNumber(Math.abs(by), 3)})
        </span>
      ))}
      {effects.length > MOST_NAMED && ` and ${effects.length - MOST_NAMED} more`}.
    </>
  );
}

function ClauseLinks({ path, line }: { path: string; line: number }) {
  const file = inspection.value?.agents.find((it) => it.path === path)?.place.file;
  const showCells = () => {
    selectAgent(path);
    pane.value = "Calculation";
  };
  return (
    <span class="inline">
      <button class="link place" onClick={showCells}>
        Its cells
      </button>
      {file !== undefined && <SourceLink place={{ file, line }} />}
    </span>
  );
}

export function Removals({ removals, what }: { removals: Removal[]; what: (count: number) => string }) {
  return (
    <>
      {removals.map(({ agent, clause, removed, relaxed, line }, index) => (
        <p key={index} class="removal">
          <AgentLink path={agent} /> excludes {what(removed)} {relaxed && <span class="chip blocked">relaxed</span>}
          <code>{clause}</code>
          <ClauseLinks path={agent} line={line} />
        </p>
      ))}
    </>
  );
}
