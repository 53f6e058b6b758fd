import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Amount, Part } from "../protocol";
import { IconButton } from "../ui/Icon";
import { onKeys } from "../ui/input";
import { CurveEditor } from "./CurveEditor";
import { perform, showMenu } from "./perform";
import { liveValueAt } from "./state";

/** A longer list starts out folded. */
const LONGEST_OPEN = 8;

/** In characters: an operator with two simple operands stands in one line if it is no longer. */
const LONGEST_IN_LINE = 32;

export function PartTree({ part }: { part: Part }) {
  const { label, parts, layout, curve } = part;
  const isUnfolded = useSignal(false);
  const isFolded = parts.length > LONGEST_OPEN && !isUnfolded.value;
  const [left, right] = parts;
  const amounts = part.amount ? [part] : layout === "row" ? parts : [];
  const head = (
    <div class="part-row">
      {label && layout !== "infix" && <span class="muted">{label}</span>}
      {layout === "row" && part.head !== "vector" && <code>{part.head}</code>}
      {amounts.map((it, index) => {
        const name = [label ?? part.ty ?? "value", amounts.length > 1 ? (it.label ?? "xyz"[index]) : ""];
        return it.amount && <AmountInput key={index} part={it} amount={it.amount} name={name.join(" ").trim()} />;
      })}
      <PartButton part={part} isIcon={amounts.length > 0} />
      {parts.length > LONGEST_OPEN && (
        <button class="link" onClick={() => (isUnfolded.value = isFolded)}>
          {isFolded ? "show" : "fold"}
        </button>
      )}
      {amounts.length === 0 && <Value part={part} />}
    </div>
  );
  if (layout === "infix" && left && right) {
    const isShort = parts.every((it) => it.parts.length === 0) && part.text.length < LONGEST_IN_LINE;
    return (
      <div class="part">
        {label && <span class="muted">{label}</span>}
        <div class={`infix ${isShort ? "short" : ""}`}>
          <PartTree part={left} />
          {head}
          <PartTree part={right} />
        </div>
      </div>
    );
  }
  return (
    <div class="part">
      {head}
      {layout === "prefix" && parts.length > 0 && !isFolded && (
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
        <button class="head" aria-label={`Change ${text}`} title={ty ?? undefined} onClick={() => open(false)}>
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

function AmountInput({ part, amount: { number, unit, units }, name }: { part: Part; amount: Amount; name: string }) {
  const typed = useSignal(number);
  useEffect(() => void (typed.value = number), [number]);
  const write = async (code: string) => {
    await perform({ title: `Write ${code}`, asks: [], steps: [{ step: "replace", at: part.at, code }] });
  };
  const sizeOf = (wanted: string) => units.find((it) => it[0] === wanted)?.[1] ?? 1;
  const convert = (to: string) => {
    const value = (Number(number.replaceAll(/[_ ]/g, "")) * sizeOf(unit || to)) / sizeOf(to);
    return write(`${Number(value.toPrecision(5))} ${to}`);
  };
  return (
    <span class="amount">
      <input
        type="text"
        class="code"
        inputMode="decimal"
        aria-label={name}
        style={{ width: `${Math.max(typed.value.length, 3) + 2.5}ch` }}
        value={typed.value}
        onInput={(event) => (typed.value = event.currentTarget.value)}
        // What ends with a digit has no unit of its own.
        onChange={({ currentTarget: { value } }) =>
          void write(`${value} ${/[\d.]\s*$/.test(value) ? unit : ""}`.trim())
        }
      />
      {units.length > 0 && (
        <select
          aria-label={`Unit of ${name}`}
          value={unit}
          onChange={(event) => void convert(event.currentTarget.value)}
        >
          {[...new Set([...units.map((it) => it[0]), unit])].map((it) => (
            <option key={it}>{it}</option>
          ))}
        </select>
      )}
      {units.length === 0 && unit && <code>{unit}</code>}
    </span>
  );
}
