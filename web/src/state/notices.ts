import { signal } from "@preact/signals";

export interface Notice {
  /** A notice replaces an earlier one on its topic. */
  topic: string;
  kind: "error" | "info";
  text: string;
  action?: { label: string; run(): void };
}

export const notices = signal<readonly Notice[]>([]);

export function dismiss(...topics: string[]): void {
  const kept = notices.peek().filter(({ topic }) => !topics.includes(topic));
  if (kept.length < notices.peek().length) notices.value = kept;
}

export function notify(notice: Notice): void {
  notices.value = [...notices.peek().filter(({ topic }) => topic !== notice.topic), notice];
}
