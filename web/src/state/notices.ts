import { signal } from "@preact/signals";

export interface Notice {
  kind: "error" | "info";
  text: string;
  action?: { label: string; run(): void };
}

export const notices = signal<readonly Notice[]>([]);

export function dismiss(notice: Notice): void {
  notices.value = notices.value.filter((other) => other.text !== notice.text);
}

export function notify(notice: Notice): void {
  dismiss(notice);
  notices.value = [...notices.value, notice];
}
