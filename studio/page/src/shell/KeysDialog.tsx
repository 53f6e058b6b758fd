import { Dialog } from "../ui/Dialog";

/** Each row is some keys, parted by spaces, and what they do. */
const KEYS: Record<string, [string, string][]> = {
  Time: [
    ["Space", "play or pause"],
    [", .", "one tick back or on"],
    ["< >", "ten ticks back or on"],
    ["[ ]", "the previous or next event"],
    ["Home End", "on the timeline, its ends"],
  ],
  Map: [
    ["F", "fit everything"],
    ["C", "follow the selection"],
    ["+ -", "zoom"],
    ["← → ↑ ↓", "on the map, pan"],
    ["A Shift+A", "the next or previous actor"],
  ],
  Panes: [
    ["1…6", "go to a pane"],
    ["/", "the command line"],
    ["← → ↑ ↓", "on a chart, ask why not"],
    ["Ctrl+S", "save the source"],
    ["F8", "in the source, the next diagnostic"],
  ],
  Building: [
    ["B", "the Build view, or back"],
    ["Enter", "the menu of a row or a part"],
    ["F2", "type a part as code"],
    ["← → ↑ ↓", "move a handle; Shift goes far"],
    ["Ctrl+Z", "undo; Ctrl+Y redoes"],
  ],
  Trees: [
    ["← → ↑ ↓", "close, open and move"],
    ["Enter", "show the source"],
    ["Delete", "kill the agent"],
    ["S", "suspend or resume it"],
    ["P", "plot the cell"],
  ],
};

export function KeysDialog() {
  return (
    <Dialog title="Keys">
      <div class="key-list">
        {Object.entries(KEYS).map(([title, rows]) => (
          <section key={title}>
            <h3>{title}</h3>
            <dl>
              {rows.map(([keys, effect]) => (
                <div key={effect}>
                  <dt>
                    {keys.split(" ").map((key) => (
                      <kbd key={key}>{key}</kbd>
                    ))}
                  </dt>
                  <dd>{effect}</dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
      <a href="LICENSES.txt" target="_blank">
        Licences of the page's libraries
      </a>
    </Dialog>
  );
}
