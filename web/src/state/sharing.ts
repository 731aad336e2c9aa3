// Makes links and Markdown of what is on screen: of the whole text, or of the function at the cursor.
import type { Excerpt } from "irlens";
import { cursor } from "../editor/editor.ts";
import { ask } from "../engine/client.ts";
import { currentView } from "./document.ts";
import { currentFunction } from "./focus.ts";
import { runRecord, shownRun } from "./run.ts";
import type { ViewRecord } from "./view.ts";

export const isLoopback = (url: string) =>
  /^(?:(?:.*\.)?localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(URL.parse(url)?.hostname ?? "");

/** This page's own address, unless that is private and the build names a public one. */
export async function publicAddress(): Promise<string> {
  const [own, built] = [location.origin + location.pathname, (await ask("about")).baseUrl];
  return isLoopback(own) && !isLoopback(built) ? built : own;
}

/** Lines move in an excerpt, and a run of another function stays behind. */
async function placesIn({ line, column }: Excerpt): Promise<ViewRecord> {
  const [run, holder] = [shownRun(), currentFunction.peek()];
  const isRunHere = run && holder && holder.line <= run.line && run.line <= holder.endLine;
  const moved = isRunHere ? { ...run, line: (await ask("excerpt", { line: run.line })).line } : undefined;
  return { value: `${line}:${column}`, ...runRecord(moved) };
}

export async function prepareSharing(isOneFunction: boolean) {
  const { line, column } = cursor.peek();
  const excerpt = isOneFunction ? await ask("excerpt", { line, column }) : undefined;
  const view = { ...currentView(), ...(excerpt ? await placesIn(excerpt) : runRecord(shownRun())) };
  const address = await publicAddress();
  return {
    excerpt,
    link: await ask("share", "link", address, view, excerpt),
    /** This analyses all of the text, which may take long. */
    markdown: () => ask("share", "markdown", address, view, excerpt),
  };
}
