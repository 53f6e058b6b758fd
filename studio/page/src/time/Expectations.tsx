import { Caveat } from "../changes/Standing";
import { history } from "../state/run";
import { Empty, TimeLink } from "../ui/parts";
import { PlotButton } from "./PlotButton";

const ofScenario = (expression: string) => ({ placement: null, expression });

export function Expectations() {
  const { expectations, measures } = history.value;
  if (expectations.length + measures.length === 0) return <Empty>This run has no expectations or measures.</Empty>;
  return (
    <>
      <Caveat />
      <ul class="listing">
        {expectations.map(({ text, verdict, tick, detail, plots }, index) => (
          <li key={index}>
            <span class={`chip verdict ${verdict}`}>{verdict}</span>
            <div class="grow">
              <code>{text}</code>
              {detail && <div class="muted">{detail}</div>}
            </div>
            {tick !== null && <TimeLink tick={tick} />}
            <PlotButton label={text} plotted={plots.map(ofScenario)} />
          </li>
        ))}
        {measures.map(({ name, text, plot }, index) => (
          <li key={`${index} ${name}`}>
            <span class="chip verdict">{text === null ? "series" : "measure"}</span>
            <code class="grow">
              {name}
              {text !== null && " = "}
              <b>{text}</b>
            </code>
            <PlotButton label={name} plotted={[ofScenario(plot)]} />
          </li>
        ))}
      </ul>
    </>
  );
}
