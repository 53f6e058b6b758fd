import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { indexOfLeast } from "../numbers";
import type { Action, Entry, FormField } from "../protocol";
import { IconButton } from "../ui/Icon";
import { PartTree } from "./PartTree";
import { useGesture } from "./gesture";
import { perform, showMenu } from "./perform";
import { shownKey, spotId, spotToShow } from "./state";

interface Props {
  entry: Entry;
  isLocked: boolean;
  isTop?: boolean;
  children?: ComponentChildren;
}

export function EntryCard({ entry, isLocked, isTop, children }: Props) {
  const { at, kind, title, opens } = entry;
  const [element, wanted] = [useRef<HTMLElement>(null), spotToShow.value];
  const isWanted = wanted !== null && spotId(wanted.at) === spotId(at) && wanted.at.edition === at.edition;
  useEffect(() => {
    if (!isWanted) return;
    element.current?.scrollIntoView({ block: "nearest" });
    const first = [".part button", ".additions button", "button"].map((it) => element.current?.querySelector(it));
    if (wanted.takesFocus && !document.querySelector("dialog[open]"))
      (first.find(Boolean) as HTMLElement | undefined)?.focus();
  }, [isWanted, wanted]);
  const name = `${kind} ${title}`.trim();
  const given = entry.fields.filter((it) => it.part);
  const defaults = entry.fields.filter((it) => !it.part);
  const Title = isTop ? "h2" : "b";
  return (
    <section
      ref={element}
      aria-label={name}
      class={`entry ${isTop ? "top" : kind} ${isWanted && !isTop ? "news" : ""}`}
    >
      <div class="inline">
        <span class="muted">{kind}</span>
        <Title class="grow">
          {opens ? (
            <button class="link" title={`Open ${opens.name}`} onClick={() => (shownKey.value = opens)}>
              {title}
            </button>
          ) : (
            title
          )}
        </Title>
        {!isLocked && (
          <IconButton icon="more" label={`Change ${name}`} onClick={() => void showMenu({ about: "entry", at })} />
        )}
      </div>
      {entry.doc && <p class="muted doc">{entry.doc}</p>}
      {children}
      {entry.remarks.map((it) => (
        <p key={it} class="remark">
          {it}
        </p>
      ))}
      {entry.text !== null && <pre tabIndex={0}>{entry.text}</pre>}
      {entry.text !== null && !isLocked && (
        <button class="link" onClick={() => void showMenu({ about: "entry", at }, { isTyping: true })}>
          Edit the text
        </button>
      )}
      {given.map((it, index) => (
        <Field key={`${it.label} ${it.label ? "" : index}`} field={it} />
      ))}
      {defaults.length > 0 && (
        <div class="choices defaults">
          {defaults.map(({ label, doc, toggle, ...field }) => (
            <button
              key={label}
              class="quiet"
              aria-label={`Set ${label}`}
              title={doc ?? `Give ${label} another value than its default`}
              disabled={!toggle}
              onClick={() => toggle && void perform(toggle)}
            >
              {label} <code>{field.default ?? "?"}</code>
            </button>
          ))}
        </div>
      )}
      {entry.priority && <Priority name={name} value={entry.priority[0]} action={entry.priority[1]} />}
      {entry.entries.map((it, index) => (
        <EntryCard key={index} entry={it} isLocked={isLocked} />
      ))}
      {entry.additions.length > 0 && (
        <div class="choices additions" role="group" aria-label={`Add to ${name}`}>
          {entry.additions.map(({ label, doc, topic }) => (
            <button key={label} title={doc} onClick={() => void showMenu(topic)}>
              + {label}
            </button>
          ))}
        </div>
      )}
    </section>
  );
}

function Field({ field: { label, doc, part, toggle } }: { field: FormField }) {
  return (
    <div class="form-field" title={doc ?? undefined}>
      {part && <PartTree part={{ ...part, label: label || null }} />}
      {toggle && (
        <IconButton icon="close" label={toggle.title.replaceAll("`", "")} onClick={() => void perform(toggle)} />
      )}
    </div>
  );
}

/** Priorities multiply, so the slider's stops lie further apart as they grow. */
const STOPS = [0, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100];

function Priority({ name, value, action }: { name: string; value: number; action: Action }) {
  const { held, move, nudge } = useGesture((to: number) => perform(action, to));
  const shown = held.value ?? value;
  const stopOf = ({ currentTarget }: { currentTarget: HTMLInputElement }) => STOPS[currentTarget.valueAsNumber] ?? 1;
  return (
    <div class="inline priority">
      <span class="muted">priority</span>
      <input
        type="range"
        aria-label={`Priority of ${name}`}
        aria-valuetext={String(shown)}
        max={STOPS.length - 1}
        value={indexOfLeast(STOPS, (it) => Math.abs(it - shown))}
        onInput={(event) => move(stopOf(event))}
        onChange={(event) => nudge(stopOf(event))}
      />
      <input
        type="number"
        aria-label={`Exact priority of ${name}`}
        min={0}
        step="any"
        value={shown}
        onChange={({ currentTarget: { valueAsNumber } }) => valueAsNumber >= 0 && nudge(valueAsNumber)}
      />
    </div>
  );
}
