// Forms that write a call from a definition's parameters.
import type { CallParameter, Callable } from "../protocol";
import { inspection } from "../state/selection";

export function Field({
  name,
  label,
  hint,
  required,
}: {
  name: string;
  label: string;
  hint: string;
  required?: boolean;
}) {
  return (
    <label class="field">
      <span class="clipped" title={label}>
        {label}
      </span>
      <input class="code" type="text" name={name} placeholder={hint} required={required} spellcheck={false} />
    </label>
  );
}

export function Parameters({ of }: { of: Callable }) {
  return (
    <>
      {of.parameters.map((parameter) => (
        <Argument key={`${of.name} ${parameter.name}`} {...parameter} />
      ))}
    </>
  );
}

/** An entity is picked from those that the actor senses. */
function Argument({ name, type, default: given }: CallParameter) {
  const wanted = /(\w+)\??$/.exec(type)?.[1] ?? "";
  const entities = inspection.value?.entities.filter((it) => it.types.includes(wanted)) ?? [];
  const field = { name: `argument ${name}`, required: given === null };
  const label = `${name}: ${type}`;
  if (entities.length === 0) return <Field {...field} label={label} hint={given ?? "required"} />;
  return (
    <label class="field">
      <span class="clipped">{label}</span>
      <select {...field}>
        {given !== null && <option value="">{given}</option>}
        {entities.map(({ expression, text }) => (
          <option key={text} value={expression}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function valueOf(form: FormData, name: string): string {
  const value = form.get(name);
  return typeof value === "string" ? value.trim() : "";
}

/** What is left empty keeps its default. */
export function callFrom(form: FormData, { name, parameters }: Callable): string {
  const given = parameters.flatMap((it) => {
    const value = valueOf(form, `argument ${it.name}`);
    return value ? `${it.name}: ${value}` : [];
  });
  return given.length ? `${name}(${given.join(", ")})` : name;
}
