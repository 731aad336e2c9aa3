// Helps the eye past what surrounds the code in a compiler's output.
import { type ChangeSet, EditorState, type Text } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  MatchDecorator,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";

const LINES_IN_FIRST_SCREEN = 15;

export function replacesEverything(changes: ChangeSet): boolean {
  let isKept = false;
  changes.iterGaps(() => {
    isKept = true;
  });
  return !isKept;
}

export function scrollToFirstFunction(doc: Text) {
  let number = 0;
  for (const line of doc.iterLines()) {
    number++;
    if (!line.startsWith("define ")) continue;
    return EditorView.scrollIntoView(number > LINES_IN_FIRST_SCREEN ? doc.line(number).from : 0, {
      y: "start",
      yMargin: 30,
    });
  }
  return EditorView.scrollIntoView(0);
}

/** A pasted module ends in metadata, where there are no facts to see. */
const showPastedCode = EditorState.transactionExtender.of((transaction) =>
  transaction.isUserEvent("input.paste") && replacesEverything(transaction.changes)
    ? { effects: scrollToFirstFunction(transaction.newDoc) }
    : null,
);

const debugRecord = Decoration.line({ class: "debug-record" });
const debugRecords = new MatchDecorator({
  regexp: /^\s*(?:#dbg_|(?:tail )?call void @llvm\.dbg\.)/g,
  decorate: (add, from) => add(from, from, debugRecord),
});

const quietDebugRecords = ViewPlugin.fromClass(
  class {
    lines: DecorationSet;

    constructor(view: EditorView) {
      this.lines = debugRecords.createDeco(view);
    }

    update(update: ViewUpdate) {
      if (update.docChanged || update.viewportChanged) this.lines = debugRecords.createDeco(update.view);
    }
  },
  { decorations: (plugin) => plugin.lines },
);

export const orientation = [showPastedCode, quietDebugRecords];
