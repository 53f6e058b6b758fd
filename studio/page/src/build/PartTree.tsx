import { useSignal } from "@preact/signals";
import type { Part } from "../protocol";
import { IconButton } from "../ui/Icon";
import { onKeys } from "../ui/input";
import { AmountInput } from "./AmountInput";
import { CurveEditor } from "./CurveEditor";
import { showMenu } from "./perform";
import { liveValueAt } from "./state";

/** A longer list starts out folded. */
const LONGEST_OPEN = 8;

/** In characters: an operator with two simple operands stands in one line if it is no longer. */
const LONGEST_IN_LINE = 32;

export function PartTree({ part }: { part: Part }) {
  const { label, parts, layout, curve } = part;
  const isUnfolded = useSignal(false);
  const canFold = parts.length > LONGEST_OPEN || layout === "folded";
  const isFolded = canFold && !isUnfolded.value;
  const isSimple = (it: Part) => it.parts.length === 0;
  const isShort = layout === "infix" && parts.every(isSimple) && part.text.length < LONGEST_IN_LINE;
  const [left, right] = parts;
  const amounts = part.amount ? [part] : layout === "row" ? parts : [];
  const head = (
    <div class="part-row">
      {label && layout !== "infix" && <span class="muted">{label}</span>}
      {layout === "row" && part.head !== "vector" && <code>{part.head}</code>}
      {amounts.map((it, index) => {
        const name = [label ?? part.ty ?? "value", amounts.length > 1 ? (it.label ?? "xyz"[index]) : ""];
        return (
          it.amount && (
            <AmountInput
              key={index}
              part={it}
              amount={it.amount}
              name={name.join(" ").trim()}
              isInRow={layout === "row"}
            />
          )
        );
      })}
      <PartButton part={part} isIcon={amounts.length > 0} />
      {canFold && (
        <button class="link" onClick={() => (isUnfolded.value = isFolded)}>
          {isFolded ? "show" : "fold"}
        </button>
      )}
      {amounts.length === 0 && !isShort && <Value part={part} />}
    </div>
  );
  if (layout === "infix" && left && right) {
    return (
      <div class="part">
        {label && <span class="muted">{label}</span>}
        <div class={`infix ${isShort ? "short" : ""}`}>
          <PartTree part={left} />
          {head}
          <PartTree part={right} />
          {isShort && (
            <div class="part-row grow">
              <Value part={part} />
            </div>
          )}
        </div>
      </div>
    );
  }
  return (
    <div class="part">
      {head}
      {layout !== "row" && parts.length > 0 && !isFolded && (
        <div class="operands">
          {parts.map((it, index) => (
            <PartTree key={index} part={it} />
          ))}
          {curve && <CurveEditor part={part} curve={curve} />}
        </div>
      )}
    </div>
  );
}

function PartButton({ part: { at, head, text, ty }, isIcon }: { part: Part; isIcon: boolean }) {
  const open = (isTyping: boolean) => void showMenu({ about: "part", at }, { isTyping });
  return (
    <span class="inline" onKeyDown={onKeys({ F2: () => open(true) })}>
      {isIcon ? (
        <IconButton icon="down" label={`Change ${text}`} onClick={() => open(false)} />
      ) : (
        <button
          class="head"
          aria-label={`Change ${text}`}
          title={`Change this ${ty ?? "part"}, or build on it`}
          onClick={() => open(false)}
        >
          {head}
        </button>
      )}
    </span>
  );
}

function Value({ part }: { part: Part }) {
  const text = liveValueAt(part.at)?.text;
  return text === undefined || text === part.text ? null : (
    <output class="value clipped" aria-live="off" aria-label={`Value of ${part.text}`} title={text}>
      {text}
    </output>
  );
}
