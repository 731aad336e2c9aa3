// Folds and fixes apply to a paste in any form, and leave it in that form.
import assert from "node:assert/strict";
import { test } from "node:test";
import { loadWasm, problemsOf } from "../support/irlens.js";

const irlens = await loadWasm();
const MODULE = `define float @f(float %0, i32 %n) {
entry:
  %1 = call fast float @_Z3powff(float %0, float 5.0)
  %2 = call float @_Z3sinf(float %1)
  %3 = call float @_Z3cosf(float %1)
  br label %loop
loop:
  %sum = phi float [ %2, %entry ], [ %next, %loop ]
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %x = uitofp i32 %i to float
  %next = fadd float %sum, %x
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret float %next
}`;
const eachLine = (change) => MODULE.split("\n").map(change).join("\n");
const FORMS = {
  clean: MODULE,
  "with CRLF": MODULE.replaceAll("\n", "\r\n"),
  "on one line": MODULE.replaceAll("\n", " "),
  numbered: eachLine((line, index) => `${index + 8}: ${line}`),
  "from grep": eachLine((line, index) => `f.ll:${index + 8}:${line}`),
  quoted: eachLine((line) => `> ${line}`),
  "as a diff": `@@ -1,1 +1,17 @@\n${eachLine((line, index) => `${index % 2 ? " " : "+"}${line}`)}`,
  "in a chat's fence": `\`\`\`${MODULE}\`\`\``,
  "from slides": MODULE.replaceAll(" ", "\u00a0").replaceAll("fl", "\ufb02"),
  "from LLVM 23": MODULE.replace("5.0", "f0x40A00000").replace("uitofp", "uitofp nsz"),
  "as a fragment": MODULE.split("\n").slice(1, -3).join("\n"),
};

function applied(text, edits) {
  const lines = text.split("\n");
  const offset = (line, column) => lines.slice(0, line - 1).join("").length + line - 1 + column - 1;
  const spans = edits.map((edit) => [offset(edit.line, edit.column), offset(edit.endLine, edit.endColumn), edit.text]);
  const lastFirst = spans.sort((a, b) => a[0] - b[0] || a[1] - b[1]).reverse();
  return lastFirst.reduce((result, [from, to, insert]) => result.slice(0, from) + insert + result.slice(to), text);
}

function stateOf(text) {
  const report = irlens.open(text, { prelink: true }).view(1, Infinity);
  assert.deepEqual([problemsOf(report, "error"), report.functions.length], [[], 1], text);
  const [{ values, recurrences }] = report.functions;
  const folds = values.map(({ libcall }) => libcall).filter((call) => call && call.action !== "none");
  return { folds, sum: recurrences.find(({ name }) => name === "%sum") };
}

for (const [form, text] of Object.entries(FORMS))
  test(`edits apply to a module ${form}`, () => {
    const { folds, sum } = stateOf(text);
    assert.deepEqual([folds.length, sum.ordered], [3, true]);
    assert.deepEqual(
      folds.map(({ edits }) => stateOf(applied(text, edits)).folds.length),
      [2, 1, 1],
    );
    assert.equal(stateOf(applied(text, sum.fix.edits)).sum.ordered, false);
    assert.deepEqual(stateOf(irlens.open(text, { prelink: true }).rewritten()).folds, []);
  });

test("a new line gets the margin of the one that it replaces", () => {
  const lines = irlens.open(FORMS.numbered, { prelink: true }).rewritten().split("\n");
  assert.ok(lines.length > 22 && lines.every((line) => /^\d+: /.test(line)), lines.join("\n"));
});
