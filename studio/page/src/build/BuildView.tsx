// The parts of the page that are the Build view's own.
import { SourcePane } from "../source/SourcePane";
import { BUILD_PANES, buildPane } from "../state/selection";
import { IconButton } from "../ui/Icon";
import { Tabs } from "../ui/Tabs";
import { Empty } from "../ui/parts";
import { AskDialog } from "./AskDialog";
import { Forest } from "./Forest";
import { MapHandles } from "./MapHandles";
import { MapPicker, PICKS } from "./MapPicker";
import { MenuDialog } from "./MenuDialog";
import { SearchPane } from "./SearchPane";
import { SheetPane } from "./SheetPane";
import { openMenu, pending, question, travel } from "./perform";
import { obstacle, workbench } from "./state";

const keys = new WeakMap<object, number>();
let count = 0;

/** Each question and each menu starts afresh. */
const keyOf = (it: object) => keys.get(it) ?? keys.set(it, ++count).get(it);

const isPicking = () => question.value !== null && question.value.ask.kind in PICKS;

export function ForestPanel() {
  return (
    <section class="panel" aria-label="Program" inert={isPicking()}>
      {obstacle.value === null && workbench.value && <Forest workbench={workbench.value} />}
      {obstacle.value !== null && <Empty>Nothing can be built here: {obstacle.value}.</Empty>}
    </section>
  );
}

export function BuildPanes() {
  const { sheet, undo, redo } = workbench.value ?? {};
  const titled = (verb: string, title?: string | null) => (title ? `${verb}: ${title.replaceAll("`", "")}` : verb);
  return (
    <section class="panel build" aria-label="Workbench" inert={isPicking()} aria-busy={pending.value > 0}>
      <div class="history" role="group" aria-label="History">
        <IconButton icon="undo" label={titled("Undo", undo)} disabled={!undo} onClick={() => void travel("undo")} />
        <IconButton icon="redo" label={titled("Redo", redo)} disabled={!redo} onClick={() => void travel("redo")} />
      </div>
      <Tabs label="Panes" names={BUILD_PANES} current={buildPane}>
        {buildPane.value === "Forms" && sheet && <SheetPane sheet={sheet} />}
        {buildPane.value === "Source" && <SourcePane />}
        {buildPane.value === "Search" && <SearchPane />}
      </Tabs>
    </section>
  );
}

export function MapLayer() {
  const asked = question.value;
  return (
    <>
      <MapHandles shapes={workbench.value?.shapes ?? []} isInert={isPicking()} />
      {asked && isPicking() && <MapPicker key={keyOf(asked)} {...asked} />}
    </>
  );
}

export function BuildDialogs() {
  const [asked, menu] = [question.value, openMenu.value];
  if (asked?.menu) {
    const { menu, ask, refusal } = asked;
    return (
      <MenuDialog key={keyOf(asked)} menu={menu} question={asked} isTyping={refusal !== null} search={ask.suggestion} />
    );
  }
  if (asked) return asked.ask.kind in PICKS ? null : <AskDialog key={keyOf(asked)} {...asked} />;
  return menu && <MenuDialog key={keyOf(menu)} {...menu} />;
}
