import { signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Find, Hunt, Hunts, Variable } from "../protocol";
import { act, seek, startScenario } from "../state/actions";
import { program } from "../state/run";
import { toggled } from "../ui/Tree";
import { Empty, Form, Marked } from "../ui/parts";
import { perform } from "./perform";
import { hunts } from "./state";

/** A scenario's parameters start out ticked, and all else does not. */
const flipped = signal<ReadonlySet<string>>(new Set());
const isVaried = ({ name, is_parameter }: Variable) => is_parameter !== flipped.value.has(name);

export function SearchPane() {
  if (!program.value?.scenarios.length) return <Empty>A search needs a scenario.</Empty>;
  if (!hunts.value) return null;
  return (
    <div class="pane search">
      <Plan {...hunts.value} />
      {hunts.value.latest && <Outcome {...hunts.value.latest} />}
    </div>
  );
}

function Plan({ variables, measures }: Hunts) {
  const chosen = variables.filter(isVaried);
  const start = (form: FormData) => {
    const text = (name: string) => form.get(name) as string;
    const ranges = chosen.map(({ name }): [string, string, string] => [
      name,
      text(`low ${name}`),
      text(`high ${name}`),
    ]);
    const aim = JSON.parse(text("aim")) as [string, boolean] | null;
    act("start_hunt", { plan: { is_tuning: text("kind") === "tuning", ranges, aim, runs: Number(text("runs")) } });
  };
  return (
    <Form label="Search" layout="stack" onSubmit={start}>
      <p>
        Run <code>{program.value?.call}</code> many times, and vary what is ticked.
      </p>
      {variables.length === 0 && (
        <p class="muted">Nothing can vary yet. In the menu of a number, choose "Make it a parameter".</p>
      )}
      {variables.map(({ name, value, low, high }) => (
        <div key={name} class="inline variable">
          <label class="inline grow">
            <input
              type="checkbox"
              checked={chosen.some((it) => it.name === name)}
              onChange={() => (flipped.value = toggled(flipped.value, name))}
            />
            <span class="clipped">{name}</span>
          </label>
          {chosen.some((it) => it.name === name) ? (
            <>
              <input type="text" class="code" name={`low ${name}`} aria-label={`Lowest ${name}`} defaultValue={low} />
              to
              <input
                type="text"
                class="code"
                name={`high ${name}`}
                aria-label={`Highest ${name}`}
                defaultValue={high}
              />
            </>
          ) : (
            <code class="muted">{value}</code>
          )}
        </div>
      ))}
      <div class="fields">
        <label class="field">
          <span>Look for</span>
          <select name="kind">
            <option value="failure">a run that fails</option>
            <option value="tuning">the best values that pass</option>
          </select>
        </label>
        <label class="field">
          <span>Guided by</span>
          <select name="aim">
            <option value="null">the expectations</option>
            {measures.flatMap((name) =>
              [false, true].map((isUp) => (
                <option key={`${name} ${isUp}`} value={JSON.stringify([name, isUp])}>
                  {isUp ? "more" : "less"} of {name}
                </option>
              )),
            )}
          </select>
        </label>
        <label class="field">
          <span>Runs, at most</span>
          <input type="number" name="runs" required min={1} defaultValue="200" />
        </label>
        <button class="primary">{chosen.length ? "Start the search" : "Vary only the seed"}</button>
      </div>
    </Form>
  );
}

async function open({ call, seed, tick }: Find) {
  if ((await startScenario(call, seed)) && tick !== null) seek(tick);
}

function Outcome({ title, progress, report, finds }: Hunt) {
  const [stage, runs, most] = progress ?? [];
  const [verdict, ...details] = report.split("\n");
  const element = useRef<HTMLElement>(null);
  useEffect(() => element.current?.scrollIntoView({ block: "nearest" }), [report, progress === null]);
  return (
    <section ref={element} class="stack" aria-label="Outcome">
      <h3>{title}</h3>
      {progress && (
        <div class="inline">
          <progress class="grow" aria-label="Progress" {...(most ? { max: most, value: runs } : {})} />
          <span class="number">
            {stage} {runs}
          </span>
          <button onClick={() => act("stop_hunt", {})}>Stop</button>
        </div>
      )}
      <p>{verdict}</p>
      {finds.map((find, index) => (
        <div key={index} class="entry">
          <b>
            <Marked text={find.kind} />
          </b>
          <code>{find.call}</code>
          <div class="choices">
            <button class="primary" onClick={() => void open(find)}>
              Open it
            </button>
            {find.keep && <button onClick={() => find.keep && void perform(find.keep)}>{find.keep.title}</button>}
          </div>
        </div>
      ))}
      {details.length > 0 && (
        <details>
          <summary>The whole report</summary>
          <pre tabIndex={0}>{details.join("\n").trim()}</pre>
        </details>
      )}
    </section>
  );
}
