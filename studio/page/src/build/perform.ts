// Opens menus, asks an action's questions, and has the server carry it out.
import { signal } from "@preact/signals";
import type { Action, Ask, Entry, Menu, Reply, Topic, Workbench } from "../protocol";
import { attempt, complaint } from "../state/actions";
import { ask, reasonFor } from "../state/api";
import { isSameKey, refresh, shownKey, spotToShow, workbench } from "./state";

export interface Question {
  ask: Ask;
  /** Why the last reply would not do. */
  refusal: string | null;
  /** What the reply is chosen from. */
  menu: Menu | null;
  /** Null gives the action up. */
  reply: (reply: Reply | null) => void;
}

/** How many actions the page has yet to show. */
export const pending = signal(0);
export const question = signal<Question | null>(null);
export const openMenu = signal<{ menu: Menu; isTyping: boolean; search: string } | null>(null);

async function put(ask: Ask, refusal: string | null = null): Promise<Reply | null> {
  const menu = ask.topic && (await fetchMenu(ask.topic));
  if (ask.topic && !menu) return null;
  question.value?.reply(null);
  return new Promise((resolve) => {
    const reply = (given: Reply | null) => {
      if (question.value?.reply === reply) question.value = null;
      resolve(given);
    };
    question.value = { ask, refusal, menu, reply };
  });
}

const flattened = (entry: Entry): Entry[] => [entry, ...entry.entries.flatMap(flattened)];
const looks = (it: Entry) => JSON.stringify([it.kind, it.title, it.text, it.fields.map((field) => field.part?.text)]);

/** Turns to a declaration that is new, or to the entry that is. */
async function showNews(before: Workbench | null, isAddition: boolean, keepsSheet = false) {
  const after = await refresh();
  const isNew = (it: Workbench["items"][number]) => !before?.items.some((old) => isSameKey(old.key, it.key));
  const lostItsName = !isSameKey(after?.sheet?.key, before?.sheet?.key ?? { file: "", name: "" });
  const news = after?.items.filter((it) => it.is_writable && isNew(it) && (lostItsName || !keepsSheet));
  if (news?.length === 1 && news[0]) {
    shownKey.value = news[0].key;
    await refresh();
    spotToShow.value = { at: news[0].at, takesFocus: true };
  } else if (isAddition && before?.sheet && after?.sheet) {
    const old = flattened(before.sheet.entry).map(looks);
    const isOld = (it: Entry) => old.includes(looks(it)) && old.splice(old.indexOf(looks(it)), 1);
    const added = flattened(after.sheet.entry).find((it) => !isOld(it));
    if (added) spotToShow.value = { at: added.at, takesFocus: true };
  }
}

/** Gives the reason if it is refused. There is a reply to each of its questions. */
export async function carryOut(action: Action, replies: Reply[], onDone?: () => void): Promise<string | null> {
  const before = workbench.value;
  pending.value += 1;
  const refusal = await attempt("act", { action, replies });
  if (refusal === null) onDone?.();
  const isAddition = action.steps.some((it) => it.step === "add" || it.step === "move");
  // What is only named, or is put to use at once, needs no sheet of its own.
  const keepsSheet = action.steps.length > 1 && action.steps.some((it) => "code" in it && it.code.startsWith("const "));
  if (refusal === null) await showNews(before, isAddition, keepsSheet).catch(reasonFor);
  pending.value -= 1;
  return refusal;
}

/** Asks the questions that have no reply yet. A refusal is shown. */
export async function perform(action: Action, ...given: Reply[]) {
  const replies = [...given];
  for (const next of action.asks.slice(given.length)) {
    const reply = await put(next);
    if (reply === null) return;
    replies.push(reply);
  }
  let refusal = await carryOut(action, replies);
  // A name that will not do must not cost what has been drawn, nor a condition what has been typed.
  for (const [first] = action.asks; refusal !== null && (first?.kind === "name" || first?.topic);) {
    const reply = await put({ ...first, suggestion: replies[0] as string }, refusal);
    if (reply === null) return;
    replies[0] = reply;
    refusal = await carryOut(action, replies);
  }
  complaint.value = refusal;
}

async function fetchMenu(topic: Topic): Promise<Menu | null> {
  try {
    return await ask("menu", { topic });
  } catch (error) {
    complaint.value = reasonFor(error);
    return null;
  }
}

/** Where there is only one thing to add, that is done at once. */
export async function showMenu(topic: Topic, { isTyping = false, search = "" } = {}) {
  const menu = await fetchMenu(topic);
  const only = topic.about === "addition" && topic.of === "state" && menu?.offers[0]?.action;
  if (only) await perform(only);
  else openMenu.value = menu && { menu, isTyping: isTyping && menu.typing !== null, search };
}

/** Takes one offer of a menu without showing it. */
export async function chooseFrom(topic: Topic, label: string) {
  const action = (await fetchMenu(topic))?.offers.find((it) => it.label === label)?.action;
  if (action) await perform(action);
}

export async function travel(way: "undo" | "redo") {
  const before = workbench.value;
  pending.value += 1;
  complaint.value = await attempt(way, {});
  await showNews(before, false).catch(reasonFor);
  pending.value -= 1;
}
