import { signal } from "@preact/signals";
import type { Answer, Refused, Request, Status } from "../protocol";

export type RequestName = Request["ask"];

/** The requests that have an answer of their own. Every other is answered with the status. */
export type Question = RequestName & Answer["to"];

/** The arguments of the request with this name. */
export type Details<Name extends RequestName> = Omit<Extract<Request, { ask: Name }>, "ask">;

type AnswerTo<Name extends RequestName> = Name extends Question ? Extract<Answer, { to: Name }>["body"] : Status;

/** `shut out` means that something answers, but not to this address's token. */
export const connection = signal<"connecting" | "connected" | "lost" | "shut out">("connecting");

/** The server has heard the request, and says no. */
export class Refusal extends Error {}

export class Disconnected extends Error {
  constructor() {
    super("the studio is disconnected");
  }
}

/** A server that takes longer than this many milliseconds over a frame has stopped, or is stuck. */
const PATIENCE = 4000;

export async function ask<Name extends RequestName>(name: Name, details: Details<Name>): Promise<AnswerTo<Name>> {
  let status = 0;
  let answer: unknown;
  const watchdog = name === "frame" ? setTimeout(() => (connection.value = "lost"), PATIENCE) : undefined;
  try {
    const response = await fetch("api", {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ ask: name, ...details }),
    });
    status = response.status;
    answer = await response.json();
  } catch {
    connection.value = status === 403 ? "shut out" : "lost";
    throw new Disconnected();
  } finally {
    clearTimeout(watchdog);
  }
  connection.value = "connected";
  if (status !== 200) throw new Refusal((answer as Refused).error);
  return answer as AnswerTo<Name>;
}

/** What to tell the user of a failed request. Any other error is a bug, and is thrown on. */
export function reasonFor(error: unknown): string {
  if (error instanceof Refusal || error instanceof Disconnected) return error.message;
  throw error;
}
