// What a quiz has given away.
import { signal } from "@preact/signals";
import { isQuiz, type Tab } from "./view.ts";

/** A line by its number, or a panel that tells of many lines. */
export type Secret = number | Tab;

export const revealed = signal<ReadonlySet<Secret>>(new Set());

export const isHidden = (secret: Secret) => isQuiz.value && !revealed.value.has(secret);

export function reveal(secret: Secret): void {
  revealed.value = new Set([...revealed.value, secret]);
}

export function hide(secret: Secret): void {
  revealed.value = new Set([...revealed.value].filter((other) => other !== secret));
}

export function hideAll(): void {
  if (revealed.peek().size) revealed.value = new Set();
}

isQuiz.subscribe(hideAll);
