import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Action, Menu, Offer, Reply } from "../protocol";
import { Dialog, closeDialog } from "../ui/Dialog";
import { Marked, Refused } from "../ui/parts";
import { type Question, carryOut, openMenu, perform } from "./perform";

/** Of a longer list, the rest is reached by searching. */
const MOST_SHOWN = 100;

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

interface Props {
  menu: Menu;
  isTyping: boolean;
  search: string;
  /** The question that the menu answers, if it does not act by itself. */
  question?: Question;
}

export function MenuDialog({ menu, question, ...first }: Props) {
  const isTyping = useSignal(first.isTyping);
  const text = useSignal(first.isTyping && !question ? (menu.typing?.[0] ?? "") : first.search);
  const [caret, active, refusal] = [useSignal(0), useSignal(0), useSignal(question?.refusal ?? null)];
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
  const answer = (reply: string) => {
    closeDialog();
    question?.reply(reply);
  };
  const applyTyped = () => {
    if (question) answer(text.value);
    else if (menu.typing) void act(menu.typing[1], text.value);
  };
  const take = ({ reply, action }: Offer) => {
    if (reply !== null) answer(reply);
    else if (action) void act(action);
  };
  const found = matching(menu.offers, text.value);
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
    : (found.length || menu.typing ? found : menu.offers).map((offer) => ({
        ...offer,
        offer,
        take: () => take(offer),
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
    <Dialog
      title={question?.ask.label ?? menu.title}
      // Code that is being typed must not go at a stray press.
      mayGo={() => !isTyping.value}
      onClose={() => {
        question?.reply(null);
        if (openMenu.value?.menu === menu) openMenu.value = null;
      }}
    >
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
        {found.length === 0 && !menu.typing && options.length > 0 && (
          <p class="muted">Nothing has those words, so here is all that there is.</p>
        )}
        <div id="options" role="listbox" aria-label="Choices">
          {options.slice(0, MOST_SHOWN).map(({ group, label, detail, offer, take }, index) => (
            <div
              key={index}
              id={`option-${index}`}
              role="option"
              aria-label={label.replaceAll("`", "")}
              aria-selected={index === active.value}
              aria-disabled={offer?.action === null && offer.reply === null}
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
