import { goTo } from "../editor/editor.ts";

export function LineLink({ line, column }: { line: number; column?: number }) {
  return (
    <button type="button" class="line-link" onClick={() => goTo(line, column)}>
      line {line}
    </button>
  );
}
