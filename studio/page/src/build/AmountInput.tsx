import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Amount, Part } from "../protocol";
import { perform } from "./perform";

interface Props {
  part: Part;
  amount: Amount;
  name: string;
  isInRow: boolean;
}

export function AmountInput({ part, amount: { number, unit, units }, name, isInRow }: Props) {
  const typed = useSignal(number);
  useEffect(() => void (typed.value = number), [number]);
  const write = async (code: string) => {
    await perform({ title: `Write ${code}`, asks: [], steps: [{ step: "replace", at: part.at, code }] });
  };
  const sizeOf = (wanted: string) => units.find((it) => it[0] === wanted)?.[1] ?? 1;
  const convert = (to: string) => {
    if (isFresh.current) return write(`${typed.value} ${to}`);
    const value = (Number(number.replaceAll(/[_ ]/g, "")) * sizeOf(unit || to)) / sizeOf(to);
    return write(`${Number(value.toPrecision(5))} ${to}`);
  };
  // Whoever types a number and then picks a unit means that number in that unit.
  const isFresh = useRef(false);
  return (
    <span
      class="amount"
      onFocusOut={({ currentTarget, relatedTarget }) =>
        (isFresh.current &&= currentTarget.contains(relatedTarget as Node | null))
      }
    >
      {isInRow && part.label && <span class="muted">{part.label}</span>}
      <input
        type="text"
        class="code"
        inputMode="decimal"
        aria-label={name}
        style={{ width: `${Math.max(typed.value.length, 3) + 2.5}ch` }}
        value={typed.value}
        onInput={(event) => ([typed.value, isFresh.current] = [event.currentTarget.value, true])}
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
