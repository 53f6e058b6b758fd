// Small pieces that several panes use.
import type { ComponentChildren, TargetedSubmitEvent } from "preact";
import { formatTime } from "../format";
import type { Place } from "../protocol";
import { seek } from "../state/actions";
import { tickLength, timeOf } from "../state/run";
import { showSource } from "../state/selection";

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>;
}

export function Refused({ reason }: { reason: string | null }) {
  return reason === null ? null : (
    <p class="refused" role="alert">
      {reason}
    </p>
  );
}

export function SourceLink({ place, tabIndex }: { place: Place; tabIndex?: number }) {
  return (
    <button
      type="button"
      class="link place"
      tabIndex={tabIndex}
      title="Show the source"
      onClick={() => showSource(place)}
    >
      {place.file.split("/").at(-1)}:{place.line}
    </button>
  );
}

export function TimeLink({ tick, time = timeOf(tick) }: { tick: number; time?: number }) {
  return (
    <button class="link number" title={`Go to tick ${tick}`} onClick={() => seek(tick)}>
      {formatTime(time, tickLength.value)}
    </button>
  );
}

export function Bar({ share, colour }: { share: number; colour: string }) {
  return (
    <span class="bar" aria-hidden="true">
      <span style={{ width: `${share * 100}%`, background: colour }} />
    </span>
  );
}

export function Form({ label, layout = "inline", onSubmit, children }: FormProps) {
  const submit = (event: TargetedSubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    onSubmit(new FormData(event.currentTarget));
  };
  return (
    <form class={layout} aria-label={label} autocomplete="off" onSubmit={submit}>
      {children}
    </form>
  );
}

interface FormProps {
  label: string;
  layout?: "inline" | "stack";
  onSubmit: (values: FormData) => unknown;
  children: ComponentChildren;
}

/** Text between backquotes is code. */
export function Marked({ text }: { text: string }) {
  return <>{text.split("`").map((it, index) => (index % 2 ? <code key={index}>{it}</code> : it))}</>;
}
