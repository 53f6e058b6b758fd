import { selectAgent } from "../state/selection";

/** So many parts of a path are enough to know an agent by. */
const MOST_PARTS = 2;

export function AgentLink({ path }: { path: string }) {
  const parts = path.split(/\.(?![^[]*\])/);
  return (
    <button type="button" class="link agent" title={`Select ${path}`} onClick={() => selectAgent(path)}>
      {parts.length > MOST_PARTS && "…"}
      {parts.slice(-MOST_PARTS).flatMap((part, index) => (index ? [".", <wbr key={index} />, part] : part))}
    </button>
  );
}
