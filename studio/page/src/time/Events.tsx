import { counted } from "../format";
import type { MarkPage } from "../protocol";
import { eventFilter, eventPage, eventStart, filterEvents } from "../state/events";
import { actors, status } from "../state/run";
import { toggled } from "../ui/Tree";
import { Empty, Refused, TimeLink } from "../ui/parts";
import { MARK_KINDS, describeMark, markKinds } from "./marks";

const PAGE_LENGTH = 100;

/** Every event of the run, a page at a time, the latest first. */
export function Events() {
  const page = eventPage.value;
  return (
    <>
      <Filters />
      {page && <Pager {...page} />}
      {page && <Rows {...page} />}
    </>
  );
}

function Filters() {
  const { hidden, actor, text } = eventFilter.value;
  const names = actors.value.flatMap(({ name }) => [name.replace(/\[\d+\]$/, ""), name]);
  return (
    <div class="filters" role="group" aria-label="Filters">
      <select
        aria-label="Events of"
        value={actor ?? ""}
        onChange={(event) => filterEvents({ actor: event.currentTarget.value || null })}
      >
        <option value="">All actors</option>
        {[...new Set(actor === null ? names : [...names, actor])].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <input
        type="search"
        aria-label="Find events"
        placeholder="words, or -word to leave out"
        value={text}
        onInput={(event) => filterEvents({ text: event.currentTarget.value })}
      />
      {markKinds.map((kind) => (
        <button
          key={kind}
          class="quiet"
          aria-pressed={!hidden.includes(kind)}
          onClick={() => filterEvents({ hidden: [...toggled(new Set(hidden), kind)] })}
        >
          <span class={`mark ${kind}`}>{MARK_KINDS[kind]}</span>
        </button>
      ))}
    </div>
  );
}

function Pager({ marks, start, total, is_searching, problem }: MarkPage) {
  const end = start + marks.length;
  const turn = (label: string, to: number | null, isThere: boolean) => (
    <button class="link" disabled={isThere} onClick={() => (eventStart.value = to === null ? to : Math.max(to, 0))}>
      {label}
    </button>
  );
  return (
    <div class="pager">
      <span class="muted grow" role="status" aria-label="Count of events">
        {marks.length < total && `${start + 1} to ${end} of `}
        {counted(total, "event")}
        {is_searching ? " found, and still searching…" : status.value.reached < status.value.last && " so far"}
      </span>
      {(marks.length < total || eventStart.value !== null) && (
        <>
          {turn("First", 0, start === 0)}
          {turn("Earlier", start - PAGE_LENGTH, start === 0)}
          {turn("Now", null, eventStart.value === null)}
          {turn("Later", end, end === total)}
          {turn("Last", total - PAGE_LENGTH, end === total)}
        </>
      )}
      <Refused reason={problem} />
    </div>
  );
}

function Rows({ marks, start }: MarkPage) {
  if (marks.length === 0) return <Empty>None.</Empty>;
  const { tick } = status.value;
  const rows = marks.map((mark, index) => (
    <li key={start + index} class={mark.tick > tick ? "muted" : ""} aria-current={mark.tick === tick && "time"}>
      <TimeLink tick={mark.tick} time={mark.time} />
      <span class={`mark ${mark.kind}`} title={mark.kind}>
        {describeMark(mark)}
      </span>
    </li>
  ));
  return (
    <ul class="listing" aria-label="Events">
      {rows.reverse()}
    </ul>
  );
}
