// Small controls that several panels use.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

/** A table of the rows that have a value. */
export function Details({ rows }: { rows: [string, ComponentChildren][] }) {
  return (
    <dl>
      {rows
        .filter(([, value]) => value)
        .map(([term, value]) => (
          <>
            <dt>{term}</dt>
            <dd>{value}</dd>
          </>
        ))}
    </dl>
  );
}

/** Where the clipboard is refused, as over plain HTTP, the text is shown to be copied by hand. */
export function CopyButton({ label, text }: { label: string; text(): string | Promise<string> }) {
  const [state, setState] = useState<"ready" | "copied" | { refused: string }>("ready");
  async function copy() {
    const content = await text();
    try {
      await navigator.clipboard.writeText(content);
      setState("copied");
      setTimeout(() => setState("ready"), 1500);
    } catch {
      setState({ refused: content });
    }
  }
  return (
    <>
      <button type="button" aria-live="polite" onClick={copy}>
        {state === "copied" ? "Copied ✓" : label}
      </button>
      {typeof state === "object" && (
        <label class="field wide">
          The browser refused the clipboard. Copy this instead:
          <textarea readOnly value={state.refused} onFocus={(event) => event.currentTarget.select()} />
        </label>
      )}
    </>
  );
}

/** A toolbar button and the dialog that it opens. The content exists only while it is open. */
export function DialogButton(props: {
  label: string;
  title: string;
  primary?: boolean;
  children(close: () => void): ComponentChildren;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [isOpen, setOpen] = useState(false);
  const close = () => dialog.current?.close();
  useLayoutEffect(() => {
    if (isOpen) dialog.current?.showModal();
  }, [isOpen]);
  return (
    <>
      <button type="button" class={props.primary ? "primary" : ""} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {props.label}
      </button>
      {isOpen && (
        <dialog ref={dialog} closedby="any" aria-label={props.title} onClose={() => setOpen(false)}>
          <div class="dialog-title">
            <h2>{props.title}</h2>
            <button type="button" class="bare" aria-label="Close" onClick={close}>
              ✕
            </button>
          </div>
          {props.children(close)}
        </dialog>
      )}
    </>
  );
}

export function Check(props: { label: string; hint?: string; checked: boolean; onChange(checked: boolean): void }) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={props.checked}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      <span>
        {props.label} {props.hint && <small>{props.hint}</small>}
      </span>
    </label>
  );
}
