import { useEffect, useState } from "preact/hooks";
import { LESSONS } from "../lessons/lessons.ts";
import { currentDraftId, openBlank, openDraft, openFile } from "../state/documents.ts";
import { type Draft, deleteDraft, listDrafts } from "../state/drafts.ts";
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

function Drafts({ close }: { close(): void }) {
  const [drafts, setDrafts] = useState<Draft[]>([]);
  const refresh = () => listDrafts().then(setDrafts, () => {});
  useEffect(() => void refresh(), []);
  return (
    <Section title="Your drafts">
      <p class="muted">Whatever you edit is kept in this browser, and nowhere else.</p>
      <ul class="plain drafts">
        {drafts.map(({ id, title, savedAt }) => (
          <li key={id}>
            <button type="button" class="link" onClick={() => openDraft(id).then(close)}>
              {title}
            </button>
            <small>{new Date(savedAt).toLocaleString()}</small>
            {id === currentDraftId() ? (
              <small>open now</small>
            ) : (
              <button
                type="button"
                aria-label={`Delete ${title}`}
                onClick={() => confirm(`Delete the draft ${title}?`) && deleteDraft(id).then(refresh)}
              >
                Delete
              </button>
            )}
          </li>
        ))}
      </ul>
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
