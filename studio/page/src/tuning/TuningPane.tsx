import { signal, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Tunable } from "../protocol";
import { attempt, attemptLatest } from "../state/actions";
import { program } from "../state/run";
import { showSource } from "../state/selection";
import { IconButton } from "../ui/Icon";
import { Empty, Refused } from "../ui/parts";
import { rangeOf } from "./range";

const filter = signal("");

/** What stands in the root file needs no file to tell it apart. */
function headingOf({ owner, place: { file } }: Tunable): string {
  const heading = owner || "Constants";
  return file === program.value?.title ? heading : `${heading}, in ${file}`;
}

export function TuningPane() {
  const tunables = program.value?.tunables ?? [];
  if (tunables.length === 0)
    return <Empty>The program's files have no constant, priority or default that is a plain number.</Empty>;
  const wanted = filter.value.trim().toLowerCase();
  const shown = tunables.filter((it) => `${headingOf(it)} ${it.name}`.toLowerCase().includes(wanted));
  const owners = [...new Set(shown.map(headingOf))];
  return (
    <div class="pane">
      <input
        type="search"
        aria-label="Find a number"
        placeholder="Find a number"
        value={filter.value}
        onInput={(event) => (filter.value = event.currentTarget.value)}
      />
      {owners.map((owner) => (
        <section key={owner}>
          <h3>{owner}</h3>
          {shown
            .filter((it) => headingOf(it) === owner)
            .map((it) => (
              <Slider key={it.key} tunable={it} />
            ))}
        </section>
      ))}
      {owners.length === 0 && <Empty>No number has such a name.</Empty>}
    </div>
  );
}

function Slider({ tunable }: { tunable: Tunable }) {
  const { key, owner, name, unit, saved, place } = tunable;
  // What the user has set and the server has not yet confirmed.
  const pending = useSignal<number | null>(null);
  const underWay = useSignal(0);
  // The ends stand still while the slider is dragged.
  const held = useSignal<ReturnType<typeof rangeOf> | null>(null);
  const refusal = useSignal<string | null>(null);
  useEffect(() => {
    if (underWay.value === 0 || pending.value === tunable.value) pending.value = null;
  }, [tunable]);
  useEffect(() => {
    held.value = null;
  }, [saved]);

  const tune = async (to: number) => {
    pending.value = to;
    underWay.value += 1;
    refusal.value = await attemptLatest("tune", key, { key, value: to === saved ? null : to });
    underWay.value -= 1;
    if (refusal.value !== null) pending.value = null;
  };
  const keep = async () => {
    refusal.value = await attempt("keep", { key });
  };
  const value = pending.value ?? tunable.value;
  const label = `${owner} ${name}`.trim();
  const isWritable = program.value?.files.find((it) => it.name === place.file)?.writable ?? false;

  return (
    <div class={`tunable ${value === saved ? "" : "changed"}`} role="group" aria-label={label}>
      <button class="link clipped" title={`${name}: show the source`} onClick={() => showSource(place)}>
        {name}
      </button>
      <input
        type="range"
        aria-label={label}
        aria-valuetext={`${value} ${unit}`.trim()}
        {...(held.value ?? rangeOf(tunable))}
        onPointerDown={() => (held.value ??= rangeOf(tunable))}
        onBlur={() => (held.value = null)}
        value={value}
        onInput={(event) => void tune(event.currentTarget.valueAsNumber)}
      />
      <input
        type="number"
        class="number"
        aria-label={`Value of ${label}`}
        step={tunable.whole ? 1 : "any"}
        value={value}
        onChange={({ currentTarget: field }) => {
          if (Number.isFinite(field.valueAsNumber)) void tune(field.valueAsNumber);
          else field.valueAsNumber = value;
        }}
      />
      <span class="muted clipped" title={unit}>
        {unit}
      </span>
      <IconButton
        icon="undo"
        label={`Go back to ${saved}`}
        disabled={value === saved}
        onClick={() => void tune(saved)}
      />
      <button
        disabled={value === saved || !isWritable}
        title="Write this number to its file"
        onClick={() => void keep()}
      >
        Keep
      </button>
      <Refused reason={refusal.value} />
    </div>
  );
}
