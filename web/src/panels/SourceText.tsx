import type { SourceLine } from "irlens";
import { textOfLine } from "../state/sources.ts";

export function SourceText({ of }: { of?: SourceLine }) {
  const text = of && textOfLine(of);
  return text ? <code class="source-text">{text}</code> : null;
}
