import { computed } from "@preact/signals";
import { formatTime } from "../format";
import { act, seek, step, togglePlaying } from "../state/actions";
import { firstTick, isPlaying, program, status } from "../state/run";
import { dialog } from "../state/selection";
import { IconButton } from "../ui/Icon";
import { Timeline } from "./Timeline";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 100, 300, 1000];

const speed = computed(() => status.value.speed);
const stopCount = computed(() => status.value.stops.marks.length + (status.value.stops.condition ? 1 : 0));

export function Playback() {
  const speeds = [...new Set([...SPEEDS, speed.value ?? 1])].sort((one, other) => one - other);
  return (
    <footer class="playback">
      <div class="inline" role="group" aria-label="Playback">
        <IconButton icon="start" label="Go to the start" onClick={() => seek(firstTick.value)} />
        <IconButton icon="back" label="Step back" shortcut="," onClick={() => step(-1)} />
        <IconButton
          icon={isPlaying.value ? "pause" : "play"}
          label={isPlaying.value ? "Pause" : "Play"}
          shortcut="Space"
          kind="primary"
          onClick={togglePlaying}
        />
        <IconButton icon="forward" label="Step forward" shortcut="." onClick={() => step(1)} />
      </div>
      <Clock />
      <Timeline />
      <select
        aria-label="Speed"
        title="Times real time"
        value={speed.value ?? "most"}
        onChange={({ currentTarget: { value } }) => act("speed", { speed: value === "most" ? null : Number(value) })}
      >
        {speeds.map((it) => (
          <option key={it} value={it}>
            {it}×
          </option>
        ))}
        <option value="most">{program.value?.kind === "hosted" ? "Live" : "Flat out"}</option>
      </select>
      <button aria-haspopup="dialog" onClick={() => (dialog.value = "stops")}>
        Pause on…{stopCount.value > 0 && <span class="badge">{stopCount.value}</span>}
      </button>
    </footer>
  );
}

function Clock() {
  const { time, dt, tick, own_tick } = status.value;
  return (
    <div class="clock number">
      <b>{formatTime(time, dt)}</b>
      <span class="muted">tick {tick}</span>
      {own_tick !== null && <span class="muted">the actor's {own_tick}</span>}
    </div>
  );
}
