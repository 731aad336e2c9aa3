// Where a NaN or an infinity is born: the list for the whole text, and what it says of one line.
import type { Consequence, Finding, FindingTexts } from "irlens";
import { useEffect, useState } from "preact/hooks";
import { goTo } from "../editor/editor.ts";
import { checks, textsOf, wantAllChecks } from "../engine/checks.ts";
import { analysisOptions, changeOptions } from "../state/options.ts";
import { runRequest } from "../state/run.ts";
import { publicAddress } from "../state/sharing.ts";
import { baseName } from "../state/sources.ts";
import { CopyButton } from "../ui/controls.tsx";
import { Prose } from "../ui/Prose.tsx";
import { LineLink } from "./LineLink.tsx";
import { Quizzed } from "./Quizzed.tsx";
import { SourceText } from "./SourceText.tsx";

const MAX_LISTED = 100;

function Place({ of: { line, source } }: { of: Consequence }) {
  if (!source?.line) return <LineLink line={line} />;
  return (
    <button type="button" class="line-link" title={`Line ${line} of the IR`} onClick={() => goTo(line)}>
      {baseName(source.file)}:{source.line}
    </button>
  );
}

/** The texts take a search of their own, so they are made only when they are wanted. */
function Copies({ finding }: { finding: Finding }) {
  const [texts, setTexts] = useState<FindingTexts>();
  if (!texts)
    return (
      <button
        type="button"
        class="line-link"
        onClick={async () => setTexts(await textsOf(finding, await publicAddress()))}
      >
        copy…
      </button>
    );
  const { markdown, reproducer } = texts;
  return (
    <span class="copies">
      <CopyButton label="Copy as Markdown" text={() => markdown} />
      {reproducer && <CopyButton label="Copy a main for lli" text={() => reproducer} />}
    </span>
  );
}

function Witness({ finding: { function: name, functionLine, line, witness = "", caveat } }: { finding: Finding }) {
  function showRun() {
    runRequest.value = { line: functionLine, inputs: witness };
    goTo(line);
  }
  return (
    <>
      {witness ? "When" : "Whenever"} <code>@{name}</code>{" "}
      {witness ? (
        <>
          gets <code>{witness}</code>
        </>
      ) : (
        "runs"
      )}
      {caveat && <Prose text={`; ${caveat}`} />}.{" "}
      <button type="button" class="line-link" onClick={showRun}>
        show run
      </button>
    </>
  );
}

function Obstacle({ finding: { function: name, obstacle = "", assumption } }: { finding: Finding }) {
  const assume = (text: string) => changeOptions({ assume: [...(analysisOptions.value.assume ?? []), text] });
  return (
    <>
      In <code>@{name}</code>, <Prose text={obstacle} />.{" "}
      {assumption && (
        <>
          <code>{assumption.slice(name.length + 1)}</code> would rule it out.{" "}
          <button type="button" class="line-link" onClick={() => assume(assumption)}>
            assume it
          </button>
        </>
      )}
    </>
  );
}

function Entry({ finding }: { finding: Finding }) {
  return (
    <li class={finding.ordinary ? "loud" : ""}>
      <strong>
        <Prose text={finding.message} />
      </strong>{" "}
      <Place of={finding} />
      <SourceText of={finding.source} />
      <p>
        {finding.status === "confirmed" ? <Witness finding={finding} /> : <Obstacle finding={finding} />}{" "}
        <Copies finding={finding} />
      </p>
      {finding.consequences.map((consequence) => (
        <p class="muted">
          Then <Prose text={consequence.message} /> <Place of={consequence} />
        </p>
      ))}
    </li>
  );
}

function List({ findings }: { findings: Finding[] }) {
  return (
    <ul class="plain findings">
      {findings.slice(0, MAX_LISTED).map((finding) => (
        <Entry key={`${checks.value.revision} ${finding.functionLine} ${finding.number}`} finding={finding} />
      ))}
      {findings.length > MAX_LISTED && <li class="muted">The inspector has the others, on their lines.</li>}
    </ul>
  );
}

function Folded({ title, findings, isOpen }: { title: string; findings: Finding[]; isOpen: boolean }) {
  if (!findings.length) return null;
  return (
    <details open={isOpen}>
      <summary>
        {title} <span class="count">{findings.length}</span>
      </summary>
      <List findings={findings} />
    </details>
  );
}

export function FindingsOnLine({ line }: { line: number }) {
  const findings = checks.value.findings.filter((finding) => finding.line === line);
  const promise = checks.value.promises.find((other) => other.line === line);
  return (
    <>
      {findings.length > 0 && <List findings={findings} />}
      {promise && (
        <p class={promise.text ? "callout" : "muted"}>
          <Prose text={promise.text ? `This is ${promise.text}.` : `Its \`${promise.promise}\` is proved to hold.`} />
        </p>
      )}
    </>
  );
}

export function Findings() {
  useEffect(wantAllChecks, []);
  const { findings, checked, isWhole, problem } = checks.value;
  const {
    ordinary = [],
    extreme = [],
    open = [],
  } = Object.groupBy(findings, (finding) =>
    finding.status === "open" ? "open" : finding.ordinary ? "ordinary" : "extreme",
  );
  const cut = checked.filter(({ complete }) => !complete).map((other) => `\`@${other.function}\``);
  return (
    <Quizzed secret="findings" name="the findings" question="Where is a NaN or an infinity born?">
      <p class="muted" role="status">
        {problem && `The search stopped: ${problem}. `}
        {!problem && !isWhole && "Searching… "}
        {isWhole &&
          !findings.length &&
          !cut.length &&
          (checked.length ? "No NaN or infinity can be born here. " : "There is no function to check. ")}
        {checked.some(({ assumesFinite }) => assumesFinite) &&
          "Inputs are taken to be finite unless assumed otherwise. "}
        {cut.length > 0 && <Prose text={`Too large to check in full: ${cut.join(", ")}.`} />}
      </p>
      <List findings={ordinary} />
      <Folded title="Only with extreme inputs" findings={extreme} isOpen={isWhole && !ordinary.length} />
      <Folded
        title="Open: no input found, and no proof"
        findings={open}
        isOpen={isWhole && open.length === findings.length}
      />
    </Quizzed>
  );
}
