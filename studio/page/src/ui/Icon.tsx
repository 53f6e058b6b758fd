const PATHS = {
  play: "M5 3v10l8-5z",
  pause: "M5 3v10M11 3v10",
  start: "M4 3v10M13 3.5v9L7 8z",
  back: "M10 3.5 5.5 8l4.5 4.5",
  forward: "m6 3.5 4.5 4.5L6 12.5",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  close: "m4 4 8 8M12 4l-8 8",
  plot: "M2 11.5 6 6l3.5 4L14 4",
  undo: "M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  redo: "m10 3 3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9",
  down: "m4 6 4 4 4-4",
  more: "M2.6 8h.8M7.6 8h.8M12.6 8h.8",
  theme: "M8 2a6 6 0 1 0 6 6.5A4.5 4.5 0 0 1 8 2z",
  keys: "M1.5 4h13v8h-13zM5 9.5h6M4.5 6.5h.01M8 6.5h.01M11.5 6.5h.01",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" data-icon={name} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface Props {
  icon: IconName;
  label: string;
  shortcut?: string;
  kind?: "primary" | "quiet";
  disabled?: boolean;
  onClick: () => void;
}

export function IconButton({ icon, label, shortcut, kind = "quiet", disabled, onClick }: Props) {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return (
    <button type="button" class={`square ${kind}`} aria-label={label} {...{ title, disabled, onClick }}>
      <Icon name={icon} />
    </button>
  );
}
