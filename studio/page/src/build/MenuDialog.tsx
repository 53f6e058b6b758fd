import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Action, Menu, Offer, Reply } from "../protocol";
import { Dialog, closeDialog } from "../ui/Dialog";
import { Marked, Refused } from "../ui/parts";
import { carryOut, openMenu, perform } from "./perform";

/** Of a longer list, the rest is reached by searching. */
const MOST_SHOWN = 200;

interface Option {
  group: string;
  label: string;
  offer?: Offer;
  detail?: string;
  take: () => void;
}

/** Those with every word, and first those that have them in their labels. */
function matching(offers: Offer[], search: string): Offer[] {
  const words = search.toLowerCase().split(/\s+/);
  const hasAll = (...texts: (string | null)[]) => words.every((it) => texts.join(" ").toLowerCase().includes(it));
  const exact = offers.filter((it) => it.label.toLowerCase() === search.trim().toLowerCase());
  const near = offers.filter((it) => hasAll(it.label));
  return [...new Set([...exact, ...near, ...offers.filter((it) => hasAll(it.label, it.group, it.doc))])];
}

export function MenuDialog({ menu, ...first }: { menu: Menu; isTyping: boolean; search: string }) {
  const isTyping = useSignal(first.isTyping);
  const text = useSignal(first.isTyping ? (menu.typing?.[0] ?? "") : first.search);
  const [caret, active, refusal] = [useSignal(0), useSignal(0), useSignal<string | null>(null)];
  const field = useRef<HTMLTextAreaElement>(null);
  const isBusy = useRef(false);

  // A refusal is shown here, so that nothing that was typed is lost.
  const act = async (action: Action, ...replies: Reply[]) => {
    if (isBusy.current) return;
    if (action.asks.length > replies.length) {
      closeDialog();
      return perform(action);
    }
    isBusy.current = true;
    refusal.value = await carryOut(action, replies, closeDialog);
    isBusy.current = false;
  };
  const applyTyped = () => void (menu.typing && act(menu.typing[1], text.value));
  const put = (next: string, at = next.length) => {
    [text.value, caret.value, active.value, refusal.value] = [next, 0, 0, null];
    if (field.current) field.current.value = next;
    field.current?.focus();
    field.current?.setSelectionRange(at, at);
  };
  const startTyping = () => {
    isTyping.value = true;
    put(text.value || (menu.typing?.[0] ?? ""));
  };

  const word = /[\p{L}_][\p{L}\p{N}_.]*$/u.exec(text.value.slice(0, caret.value))?.[0] ?? "";
  const completions = menu.words.filter(([it]) => word && it !== word && it.toLowerCase().includes(word.toLowerCase()));
  completions.sort(([one], [other]) => Number(other.startsWith(word)) - Number(one.startsWith(word)));
  const complete = (whole: string) => {
    const before = text.value.slice(0, caret.value - word.length) + whole;
    put(before + text.value.slice(caret.value), before.length);
  };
  const options: Option[] = isTyping.value
    ? completions.map(([label, detail]) => ({ group: "Tab completes", label, detail, take: () => complete(label) }))
    : matching(menu.offers, text.value).map((offer) => ({
        ...offer,
        offer,
        take: () => void (offer.action && act(offer.action)),
      }));
  if (!isTyping.value && menu.typing && text.value.trim()) {
    options.push({ group: "Or as code", label: text.value, take: applyTyped });
  }
  const chosen = options[active.value];
  useLayoutEffect(() => {
    document.getElementById(`option-${active.value}`)?.scrollIntoView({ block: "nearest" });
  }, [active.value]);

  const onKeyDown = (event: KeyboardEvent) => {
    const step = (by: number) => () => {
      const count = Math.min(options.length, MOST_SHOWN);
      active.value = (active.value + by + count) % count;
    };
    const keys: Record<string, (() => void) | false | undefined> = {
      ArrowDown: options.length > 0 && step(1),
      ArrowUp: options.length > 0 && step(-1),
      Tab: isTyping.value && !event.shiftKey && chosen?.take,
      Enter: isTyping.value ? !event.shiftKey && applyTyped : (chosen?.take ?? (() => {})),
      F2: menu.typing !== null && startTyping,
    };
    const action = keys[event.key];
    if (!action || event.isComposing) return;
    event.preventDefault();
    action();
  };
  return (
    <Dialog title={menu.title} onClose={() => openMenu.value?.menu === menu && (openMenu.value = null)}>
      <div class="menu">
        <div class="inline">
          <textarea
            ref={field}
            autofocus
            class={isTyping.value ? "code" : ""}
            aria-label={isTyping.value ? "Code" : "Search"}
            aria-autocomplete="list"
            aria-controls="options"
            aria-activedescendant={chosen && `option-${active.value}`}
            placeholder={isTyping.value ? "Enter applies it, and Shift+Enter starts a line" : "Search"}
            rows={isTyping.value ? Math.min(text.value.split("\n").length + 1, 12) : 1}
            spellcheck={false}
            value={text.value}
            onInput={({ currentTarget: { value, selectionStart } }) => {
              [text.value, caret.value, active.value, refusal.value] = [value, selectionStart, 0, null];
            }}
            onKeyDown={onKeyDown}
          />
          {menu.typing && (
            <button class={isTyping.value ? "primary" : ""} onClick={isTyping.value ? applyTyped : startTyping}>
              {isTyping.value ? "Apply" : "Type code (F2)"}
            </button>
          )}
        </div>
        <Refused reason={refusal.value} />
        <div id="options" role="listbox" aria-label="Choices">
          {options.slice(0, MOST_SHOWN).map(({ group, label, detail, offer, take }, index) => (
            <div
              key={index}
              id={`option-${index}`}
              role="option"
              aria-label={label.replaceAll("`", "")}
              aria-selected={index === active.value}
              aria-disabled={offer?.action === null}
              data-group={group === options[index - 1]?.group ? undefined : group}
              onPointerMove={() => (active.value = index)}
              onClick={take}
            >
              <span>
                {offer ? <Marked text={label} /> : <code>{label}</code>}
                <span class="muted"> {detail ?? offer?.doc?.split(/(?<=\.)\s/)[0]?.replaceAll("`", "")}</span>
              </span>
            </div>
          ))}
          {options.length > MOST_SHOWN && <p class="empty">Search to see the other {options.length - MOST_SHOWN}.</p>}
          {options.length === 0 && !isTyping.value && <p class="empty">There is nothing of the kind here.</p>}
        </div>
        {!isTyping.value && (
          <div class="about" role="note" aria-label="About the choice">
            <Marked text={chosen?.offer?.doc ?? ""} />
            <div class="choices">
              {chosen?.offer?.parameters.map((it) => (
                <code key={it}>{it}</code>
              ))}
            </div>
          </div>
        )}
      </div>
    </Dialog>
  );
}
