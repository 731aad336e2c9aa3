// The page's side of the worker: keeps its text in step, and replaces it when it traps or hangs.
import type { ChangeSet, Text } from "@codemirror/state";
import { signal } from "@preact/signals";
import { type Remote, wrap } from "comlink";
import type { Options } from "irlens";
import type { Changes, LineEdit, Questions, Service } from "./worker.ts";

const HANG_MILLISECONDS = 30_000;

/** Why the engine was restarted, until it next answers about the text. */
export const fault = signal<string | undefined>();

/** The engine refused a request, and is unharmed. */
export const isRefusal = (error: unknown): error is Error => error instanceof Error && error.name === "IrlensError";

interface Connection {
  worker: Worker;
  service: Remote<Service>;
  hasLlvm: boolean;
  started: Promise<void>;
  /** Rejects when the worker is gone, since its calls would never settle. */
  lost: PromiseWithResolvers<never>;
}

let connection: Connection | undefined;
let text: Text | undefined;
let options: Options = {};
let unsent = { text: false, options: false, edits: [] as LineEdit[] };
let queue: Promise<unknown> = Promise.resolve();

function disconnect(): void {
  connection?.worker.terminate();
  connection = undefined;
}

function connect(): Connection {
  if (options.llvm && !connection?.hasLlvm) disconnect();
  if (connection) return connection;
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const service = wrap<Service>(worker);
  const hasLlvm = Boolean(options.llvm);
  const lost = Promise.withResolvers<never>();
  worker.addEventListener("error", (event) => lost.reject(new Error(event.message ?? "its code could not be loaded")));
  unsent = { text: true, options: true, edits: [] };
  connection = { worker, service, hasLlvm, lost, started: service.start(hasLlvm) };
  return connection;
}

export function sendText(replacement: Text): void {
  text = replacement;
  unsent = { ...unsent, text: true, edits: [] };
}

export function sendOptions(replacement: Options): void {
  options = replacement;
  unsent.options = true;
}

export function sendEdit(before: Text, changes: ChangeSet, after: Text): void {
  text = after;
  let [from, to] = [before.length, 0];
  changes.iterChangedRanges((start, end) => {
    [from, to] = [Math.min(from, start), end];
  });
  const [first, last] = [before.lineAt(from), before.lineAt(to)];
  if (first.number === 1 && last.number === before.lines) sendText(after);
  else if (!unsent.text)
    unsent.edits.push({
      firstLine: first.number,
      lineCount: last.number - first.number + 1,
      text: after.sliceString(first.from, last.to + after.length - before.length),
    });
}

function takeChanges(): Changes {
  const changes = {
    text: unsent.text ? text?.toString() : undefined,
    options: unsent.options ? options : undefined,
    edits: unsent.edits,
  };
  unsent = { text: false, options: false, edits: [] };
  return changes;
}

/** These do not need the text, so they work even if it is what harms the engine. */
const TEXT_FREE: (keyof Questions)[] = ["about", "readLink", "decodeMask", "decodeFile", "checkOptions"];

async function exchange(name: keyof Questions, values: unknown[]) {
  const { service, started, lost, hasLlvm } = connect();
  let watchdog: ReturnType<typeof setTimeout> | undefined;
  try {
    await Promise.race([started, lost.promise]);
    if (options.llvm && !hasLlvm) return await exchange(name, values);
    watchdog = setTimeout(() => lost.reject(new Error("it gave no answer for 30 seconds")), HANG_MILLISECONDS);
    const changes = TEXT_FREE.includes(name) ? { edits: [] } : takeChanges();
    return await Promise.race([service.ask(changes, name, values), lost.promise]);
  } catch (error) {
    if (!isRefusal(error)) {
      disconnect();
      fault.value = error instanceof Error ? error.message : String(error);
    }
    throw error;
  } finally {
    clearTimeout(watchdog);
  }
}

/** Questions are asked one at a time, each about the text as it is by then. */
export function askTimed<Name extends keyof Questions>(name: Name, ...values: Parameters<Questions[Name]>) {
  const asked = queue.then(() => exchange(name, values));
  queue = asked.catch(() => {});
  return asked as Promise<{ answer: ReturnType<Questions[Name]>; milliseconds: number }>;
}

export async function ask<Name extends keyof Questions>(name: Name, ...values: Parameters<Questions[Name]>) {
  return (await askTimed(name, ...values)).answer;
}
