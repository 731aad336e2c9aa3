import type { Comparison } from "irlens";
import { wordsFor } from "../../help/classes.ts";
import { Details, Section } from "../../ui/controls.tsx";
import { VersionLine } from "./VersionLine.tsx";

function Change({ change }: { change: Comparison["changes"][number] }) {
  const { promised, lost } = change;
  const gained = change.gained.filter((name) => !promised.includes(name));
  return (
    <>
      <p>
        <code>{change.name}</code> <VersionLine line={change.line} />
      </p>
      <Details
        rows={[
          ["Before", change.before || "none"],
          ["After", change.after || "none"],
          ["+ Gained", gained.length > 0 && <span class="gained">never {wordsFor(gained)}</span>],
          ["Now poison", promised.length > 0 && <span class="refused">{wordsFor(promised)}</span>],
          ["− Lost", lost.length > 0 && <span class="refused">never {wordsFor(lost)}</span>],
        ]}
      />
    </>
  );
}

export function ChangedFacts({ pair: { changes, unmatched } }: { pair: Comparison }) {
  return (
    <Section title="Facts">
      {changes.map((change) => (
        <Change change={change} />
      ))}
      <p class="muted">
        {!changes.length && (unmatched ? "No fact changes on the values that both have. " : "No fact changes.")}
        {unmatched > 0 && `${unmatched} ${unmatched > 1 ? "values are" : "value is"} in only one version.`}
      </p>
    </Section>
  );
}
