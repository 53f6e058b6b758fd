import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { counted } from "../format";
import { history } from "../state/run";
import { IconButton } from "../ui/Icon";
import { onKeys } from "../ui/input";
import { Empty } from "../ui/parts";
import { camera } from "./camera";
import { attach, coordinates, figureCount, paths, showsSensors } from "./canvas";

const PAN = 30;
export const ZOOM = 1.5;

const onKeyDown = onKeys({
  ArrowLeft: () => camera.pan(PAN, 0),
  ArrowRight: () => camera.pan(-PAN, 0),
  ArrowUp: () => camera.pan(0, PAN),
  ArrowDown: () => camera.pan(0, -PAN),
});

export function MapView({ children }: { children: ComponentChildren }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => attach(canvas.current as HTMLCanvasElement), []);
  const { tracks, former_tracks: former, hidden_tracks: hidden } = history.value;
  const contents = [counted(figureCount.value, "figure"), counted(tracks.length, "track")];
  if (former.length) contents.push(counted(former.length, "former track"));
  if (paths.value.length) contents.push(counted(paths.value.length, "predicted path"));
  return (
    <div class="map">
      <canvas
        ref={canvas}
        role="application"
        aria-label={`Map: ${contents.join(", ")}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
      />
      {figureCount.value === 0 && <Empty>Nothing here has a position to draw.</Empty>}
      {children}
      <div class="toolbar map-tools" role="group" aria-label="View">
        <button
          class="quiet"
          aria-pressed={camera.mode.value === "fit"}
          title="Show everything (F)"
          onClick={() => camera.fit()}
        >
          Fit
        </button>
        <button
          class="quiet"
          aria-pressed={camera.mode.value === "follow"}
          title="Keep the selected placement in the middle (C)"
          onClick={() => camera.toggleFollowing()}
        >
          Follow
        </button>
        <button
          class="quiet"
          aria-pressed={showsSensors.value}
          title="Outline what the selected actor senses"
          onClick={() => (showsSensors.value = !showsSensors.value)}
        >
          Sensors
        </button>
        <IconButton icon="minus" label="Zoom out" shortcut="-" onClick={() => camera.zoom(1 / ZOOM)} />
        <IconButton icon="plus" label="Zoom in" shortcut="+" onClick={() => camera.zoom(ZOOM)} />
      </div>
      <span class="map-coordinates">{coordinates}</span>
      <div class="map-key">
        {hidden > 0 && <p>{counted(hidden, "track")} not drawn; select a placement to see its own</p>}
        {former.length > 0 && <p class="former">before the change</p>}
      </div>
    </div>
  );
}
