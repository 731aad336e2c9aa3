// The page's side of the worker: keeps its text in step, and replaces it when it traps or hangs.
import type { ChangeSet, Text } from "@codemirror/state";
import { signal } from "@preact/signals";
import { type Remote, transfer, wrap } from "comlink";
import type { Options } from "irlens";
import type { Changes, LineEdit, Questions, Service } from "./worker.ts";

const HANG_MILLISECONDS = 30_000;

/** What has become of the engine, until it next answers about the text. */
export const fault = signal<string | undefined>();

/** LLVM's own analyses are a download of their own. Until they are here, the `llvm` option has no effect. */
export const llvmStatus = signal<"absent" | "loading" | "ready" | "failed">("absent");

/** The engine refused a request, and is unharmed. */
export const isRefusal = (error: unknown): error is Error => error instanceof Error && error.name === "IrlensError";

interface Connection {
  worker: Worker;
  service: Remote<Service>;
  started: Promise<void>;
  isStarted?: boolean;
  /** Settles when the engine has taken a text that was sent ahead of any question. */
  sentAhead?: Promise<void>;
  /** Rejects when the worker is gone, since its calls would never settle. */
  lost: PromiseWithResolvers<never>;
}

let connection: Connection | undefined;
let text: Text | undefined;
let options: Options = {};
let unsent = { text: false, options: false, edits: [] as LineEdit[] };
let announcedLength: number | undefined;
let queue: Promise<unknown> = Promise.resolve();

export const pipeline = signal("");

export const lineCount = () => text?.lines ?? 0;

function disconnect(): void {
  connection?.worker.terminate();
  connection = undefined;
  llvmStatus.value = "absent";
}

function connect(): Connection {
  if (connection) return connection;
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const service = wrap<Service>(worker);
  const lost = Promise.withResolvers<never>();
  worker.addEventListener("error", (event) => lost.reject(new Error(event.message)));
  unsent = { text: true, options: true, edits: [] };
  connection = { worker, service, lost, started: service.start() };
  return connection;
}

async function addLlvm({ service }: Connection): Promise<void> {
  llvmStatus.value = "loading";
  try {
    await service.addLlvm();
    unsent.options = true;
    llvmStatus.value = "ready";
  } catch {
    llvmStatus.value = "failed";
  }
}

/** Bytes move to the worker at no cost, where a string would be copied twice. */
const encode = (whole: string) => new TextEncoder().encode(whole);

/** Lets the engine start on a text while the editor is still taking it in, which it must do in this same task. */
export function announceText(coming: string): void {
  if (!connection?.isStarted) return;
  const bytes = encode(coming);
  connection.sentAhead = connection.service.setText(transfer(bytes, [bytes.buffer]));
  // The next question reports a fault.
  connection.sentAhead.catch(() => {});
  unsent = { ...unsent, text: true, edits: [] };
  announcedLength = coming.length;
  queueMicrotask(() => {
    announcedLength = undefined;
  });
}

export function sendText(replacement: Text): void {
  text = replacement;
  unsent = { ...unsent, text: replacement.length !== announcedLength, edits: [] };
  announcedLength = undefined;
}

export function sendOptions(replacement: Options): void {
  options = replacement;
  pipeline.value = options.passes ?? "";
  unsent.options = true;
  if (!options.llvm && llvmStatus.peek() === "failed") llvmStatus.value = "absent";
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

/** For another engine, which has only irlens's own analyses. */
export const currentInput = () => ({ text: encode(text?.toString() ?? ""), options: { ...options, llvm: false } });

function takeChanges(): Changes {
  const changes = {
    text: unsent.text && text ? encode(text.toString()) : undefined,
    options: unsent.options ? { ...options, llvm: options.llvm && llvmStatus.peek() === "ready" } : undefined,
    edits: unsent.edits,
  };
  unsent = { text: false, options: false, edits: [] };
  return transfer(changes, changes.text ? [changes.text.buffer] : []);
}

/** These do not need the text, so they work even if it is what harms the engine. */
const TEXT_FREE: (keyof Questions)[] = ["about", "readLink", "decodeMask", "decodeFile", "checkOptions"];

async function exchange(name: keyof Questions, values: unknown[]) {
  const current = connect();
  const { service, started, lost } = current;
  let watchdog: ReturnType<typeof setTimeout> | undefined;
  try {
    await Promise.race([started, lost.promise]);
    current.isStarted = true;
    if (options.llvm && llvmStatus.peek() === "absent") addLlvm(current);
    watchdog = setTimeout(() => lost.reject(new Error("it gave no answer for 30 seconds")), HANG_MILLISECONDS);
    const changes = TEXT_FREE.includes(name) ? { edits: [] } : takeChanges();
    const [, reply] = await Promise.race([
      Promise.all([current.sentAhead, service.ask(changes, name, values)]),
      lost.promise,
    ]);
    return reply;
  } catch (error) {
    if (isRefusal(error)) throw error;
    disconnect();
    const reason = current.isStarted
      ? `stopped (${error instanceof Error ? error.message : error})`
      : "could not be loaded, perhaps because you are offline";
    // A damaged file can crash LLVM's reader, which takes nothing from the facts on the text.
    if (!current.isStarted || !TEXT_FREE.includes(name)) fault.value = reason;
    throw new Error(`the engine ${reason}`);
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
