// An engine in a worker of its own, for questions that no keystroke should wait for.
import { type Remote, transfer, wrap } from "comlink";
import { currentInput, isRefusal } from "./client.ts";
import { revision } from "./refresh.ts";
import type { Questions, Service } from "./worker.ts";

interface Helper {
  worker: Worker;
  service: Remote<Service>;
  ready: Promise<void>;
  isReady?: boolean;
  /** Rejects when the worker is gone, since its calls would never settle. */
  lost: PromiseWithResolvers<never>;
  revision?: number;
}

function startHelper(): Helper {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const service = wrap<Service>(worker);
  const lost = Promise.withResolvers<never>();
  worker.addEventListener("error", (event) => lost.reject(new Error(event.message)));
  return { worker, service, lost, ready: service.start() };
}

/** It starts when it is first asked. */
export function newAside() {
  let helper: Helper | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  async function exchange(name: keyof Questions, values: unknown[]): Promise<unknown> {
    helper ??= startHelper();
    const current = helper;
    try {
      await Promise.race([current.ready, current.lost.promise]);
      current.isReady = true;
      const input = current.revision === revision.peek() ? undefined : currentInput();
      current.revision = revision.peek();
      const changes = transfer({ ...input, edits: [] }, input ? [input.text.buffer] : []);
      return (await Promise.race([current.service.ask(changes, name, values), current.lost.promise])).answer;
    } catch (error) {
      if (isRefusal(error)) throw error;
      current.worker.terminate();
      helper = undefined;
      throw error;
    }
  }

  return {
    /** Questions are asked one at a time, each about the text as it is by then. */
    ask<Name extends keyof Questions>(name: Name, ...values: Parameters<Questions[Name]>) {
      const asked = queue.then(() => exchange(name, values));
      queue = asked.catch(() => {});
      return asked as Promise<ReturnType<Questions[Name]>>;
    },
    isReady: () => Boolean(helper?.isReady),
    /** Ends the question in hand, which there must be. */
    stop: () => helper?.lost.reject(new Error("it was stopped")),
  };
}

/** For findings and witnesses. Verdicts take longer, and have their own. */
export const searcher = newAside();
