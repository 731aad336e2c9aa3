import { useEffect, useState } from "preact/hooks";
import { LESSONS } from "../lessons/lessons.ts";
import { heldDraft } from "../state/drafts/holds.ts";
import { type Draft, deleteDraft, listDrafts } from "../state/drafts/store.ts";
import { openBlank, openDraft, openFile } from "../state/opening.ts";
import { Section } from "../ui/controls.tsx";

export function ExamplesDialog({ close }: { close(): void }) {
  return (
    <div class="lesson-list">
      {[...Map.groupBy(LESSONS, (lesson) => lesson.topic)].map(([topic, lessons]) => (
        <Section title={topic}>
          <ul class="plain">
            {lessons.map((lesson) => (
              <li>
                <a href={`#lesson=${lesson.id}`} onClick={close}>
                  {lesson.title}
                </a>
              </li>
            ))}
          </ul>
        </Section>
      ))}
    </div>
  );
}

function DraftEntry({ draft, open, remove }: { draft: Draft; open(): void; remove(): void }) {
  const { id, title, savedAt, preview } = draft;
  const name = title || preview.heading;
  return (
    <li>
      <button type="button" class="link" onClick={open}>
        {name}
      </button>
      <small>
        {preview.lineCount.toLocaleString("en")} {preview.lineCount === 1 ? "line" : "lines"} ·{" "}
        {new Date(savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}
      </small>
      {id === heldDraft() ? (
        <small>open now</small>
      ) : (
        <button
          type="button"
          aria-label={`Delete ${name}`}
          onClick={() => confirm(`Delete the draft ${name}?`) && remove()}
        >
          Delete
        </button>
      )}
      <pre>{preview.excerpt}</pre>
    </li>
  );
}

function Drafts({ close }: { close(): void }) {
  const [drafts, setDrafts] = useState<Draft[] | Error>();
  const refresh = () => listDrafts().then(setDrafts, setDrafts);
  useEffect(() => void refresh(), []);
  return (
    <Section title="Your drafts">
      <p class="muted">Whatever you edit is kept in this browser, and nowhere else.</p>
      {Array.isArray(drafts) && (
        <ul class="plain drafts">
          {drafts.map((draft) => (
            <DraftEntry
              key={draft.id}
              draft={draft}
              open={() => {
                close();
                openDraft(draft.id);
              }}
              remove={() => deleteDraft(draft.id).then(refresh, setDrafts)}
            />
          ))}
        </ul>
      )}
      {drafts instanceof Error && <p class="refused">Your drafts could not be read: {drafts.message}</p>}
    </Section>
  );
}

export function OpenDialog({ close }: { close(): void }) {
  return (
    <>
      <div class="row">
        <button type="button" onClick={() => document.getElementById("file")?.click()}>
          Choose a file…
        </button>
        <button
          type="button"
          onClick={() => {
            close();
            openBlank();
          }}
        >
          Start empty
        </button>
      </div>
      <p class="muted">IR text, bitcode or a DXIL container. You can also drop one anywhere on the page.</p>
      <Drafts close={close} />
    </>
  );
}

/** Stays in the page, since the dialog closes while the browser's own is open. */
export function FileInput() {
  return (
    <input
      id="file"
      type="file"
      hidden
      onChange={async ({ currentTarget: input }) => {
        document.querySelector("dialog")?.close();
        if (input.files?.[0]) await openFile(input.files[0]);
        input.value = "";
      }}
    />
  );
}
