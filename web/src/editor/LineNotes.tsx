import { CLASSES } from "../help/classes.ts";
import { NumberLine } from "../ui/NumberLine.tsx";
import type { ChipNote, ClassesNote, Note } from "./notes.ts";

function Classes({ note }: { note: ClassesNote }) {
  const makes = note.makes?.map((name) => (name === "nan" ? "NaN" : "∞")).join(", ");
  return (
    <span class="classes" data-irlens="classes" data-unknown={note.classes.length === CLASSES.length && !note.range}>
      <NumberLine classes={note.classes} />
      <span class="words">
        {note.name && `${note.name}: `}
        {note.label} {note.range && <span class="range">{note.range}</span>}{" "}
        {makes && (
          <span class="makes" title={`${makes} can first arise on this line`}>
            ▲ may make {makes}
          </span>
        )}{" "}
        {note.versusLlvm && (
          <span class={`versus ${note.versusLlvm}`}>
            {note.versusLlvm === "more" ? "sharper than LLVM" : "LLVM claims more"}
          </span>
        )}
      </span>
    </span>
  );
}

const SPOKEN = { recurrence: "recurrence", flags: "shader flag", libcall: "library call" };

function Chip({ note }: { note: ChipNote }) {
  const spoken = Object.entries(SPOKEN).find(([layer]) => layer === note.layer)?.[1];
  return (
    <span
      class={`chip ${note.layer} tone-${note.tone ?? "plain"}`}
      data-irlens={spoken && note.layer}
      data-spoken={spoken}
    >
      {note.text}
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
  return <>{notes.map((note) => (note.layer === "classes" ? <Classes note={note} /> : <Chip note={note} />))}</>;
}
