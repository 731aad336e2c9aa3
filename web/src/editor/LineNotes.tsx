import { NumberLine } from "../ui/NumberLine.tsx";
import type { Note } from "./notes.ts";

function Classes({ note: { classes = [], text, range, quiet, remarks = [] } }: { note: Note }) {
  return (
    <span class="classes" data-irlens="classes" data-unknown={Boolean(quiet)}>
      <NumberLine classes={classes} />
      <span class="words">
        {text} {range && <span class="range">{range}</span>}
        {remarks.map((remark) => (
          <>
            {" "}
            <span class={`remark ${remark.kind}`}>{remark.text}</span>
          </>
        ))}
      </span>
    </span>
  );
}

const SPOKEN: Partial<Record<Note["kind"], string>> = {
  recurrence: "recurrence",
  loop: "loop",
  flags: "shader flag",
  libcall: "library call",
  advice: "advice",
  correct: "verdict",
  wrong: "verdict",
  unknown: "verdict",
};

function Chip({ note: { kind, text, tint, quiet } }: { note: Note }) {
  return (
    <span
      class={`chip ${kind} tone-${quiet ? "quiet" : (tint ?? "plain")}`}
      data-irlens={SPOKEN[kind] && kind}
      data-spoken={SPOKEN[kind]}
    >
      {text}
    </span>
  );
}

export function LineNotes({ notes, onReveal }: { notes: Note[]; onReveal?: () => void }) {
  if (onReveal)
    return (
      <button type="button" class="chip reveal" tabIndex={-1} onMouseDown={onReveal}>
        ? reveal
      </button>
    );
  return <>{notes.map((note) => (note.classes ? <Classes note={note} /> : <Chip note={note} />))}</>;
}
