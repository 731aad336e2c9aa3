import type { Diagnostic } from "irlens";
import { Prose } from "./Prose.tsx";

export function ProblemText({ problem }: { problem: Diagnostic }) {
  return (
    <>
      <p>
        <Prose text={problem.message} />
      </p>
      {problem.suggestion && (
        <p class="suggestion">
          <Prose text={problem.suggestion} />
        </p>
      )}
      {problem.llvmMessage && <pre class="muted">LLVM says: {problem.llvmMessage}</pre>}
    </>
  );
}
