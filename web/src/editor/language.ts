// Colours for LLVM IR. Only the engine reads it for meaning. No token spans lines, so only those in view are read.
import { EditorState } from "@codemirror/state";
import { Decoration, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";

const LOCAL = /%(?:"[^"]*"|[-\w$.]+)/g;
const NEARBY_CHARACTERS = 2000;

/** The word that is coloured as a local at this position. It looks only nearby, since a line may be huge. */
export function nameAt(state: EditorState, position: number): string | undefined {
  const line = state.doc.lineAt(position);
  const start = Math.max(line.from, position - NEARBY_CHARACTERS);
  const nearby = state.sliceDoc(start, Math.min(line.to, position + NEARBY_CHARACTERS));
  for (const { index, 0: word } of nearby.matchAll(LOCAL))
    if (start + index <= position && position <= start + index + word.length) return word;
  return undefined;
}

/** These comments start far to the right, and in a narrow place would wrap every label. */
export const withoutPredecessors = (text: string) => text.replace(/(?<=:) +; preds = .*/g, "");

export const DEBUG_RECORD = /^\s*(?:#dbg_|(?:tail )?call void @llvm\.dbg\.)/;
/** A line beside the code, which is shown faintly and cut short until the cursor is on it. */
export const ASIDE = new RegExp(`${DEBUG_RECORD.source}|^(?:attributes #|; Function Attrs:|!\\d+ = (?:distinct )?!DI)`);

/** What compilers put on nearly everything, and no FP fact rests on. */
const ROUTINE_ATTRIBUTE =
  /(?:(?:dso_local|(?:local_)?unnamed_addr|noundef|nonnull|noalias|nocapture|readonly|writeonly|readnone|signext|zeroext|immarg|inbounds|tail|align \d+)\b|(?:captures|dereferenceable(?:_or_null)?)\([^()]{0,80}\)|initializes\([-\d(), ]{0,80}\))/;

const TOKENS: [RegExp, colour?: string][] = [
  [/;.*|, ![\w.]+ !\d+|[#!][-\w$.]*/, "comment"],
  // A long table is left plain, since thousands of coloured numbers are slow to lay out.
  [/\[.{600,}/],
  [LOCAL],
  [/@(?:"[^"]*"|[-\w$.]+)|[-\w$.]{1,200}:(?=\s*(?:;|$))/, "global"],
  [/c?"[^"]*"?/, "constant"],
  [
    /f?0x[\da-zA-Z.+-]+|[-+]?\d+(?:\.\d*)?(?:e[-+]?\d+)?|(?:true|false|null|undef|poison|zeroinitializer)\b/,
    "constant",
  ],
  [/(?:i\d+|half|bfloat|float|double|fp128|x86_fp80|ppc_fp128|void|ptr|label|metadata|token|vscale|x)\b/, "type"],
  [/(?:nnan|ninf|nsz|arcp|contract|afn|reassoc|fast|nsw|nuw|exact|disjoint|nneg|nofpclass)\b/, "flag"],
  [ROUTINE_ATTRIBUTE, "comment"],
  [/[\w.]+/, "keyword"],
];

const MARKS = TOKENS.map(([, colour]) => (colour ? Decoration.mark({ class: `token-${colour}` }) : null));

function decorationsInView(matcher: MatchDecorator) {
  return ViewPlugin.define(
    (view) => ({
      found: matcher.createDeco(view),
      update(update: ViewUpdate) {
        if (update.docChanged || update.viewportChanged) this.found = matcher.createDeco(update.view);
      },
    }),
    { decorations: (plugin) => plugin.found },
  );
}

const tokens = new MatchDecorator({
  regexp: new RegExp(TOKENS.map(([pattern]) => `(${pattern.source})`).join("|"), "g"),
  decoration: (match) => MARKS[match.indexOf(match[0], 1) - 1] ?? null,
});

const aside = Decoration.line({ class: "aside" });
const asides = new MatchDecorator({ regexp: new RegExp(ASIDE, "g"), decorate: (add, from) => add(from, from, aside) });

export const llvmLanguage = [
  decorationsInView(tokens),
  decorationsInView(asides),
  EditorState.languageData.of(() => [{ commentTokens: { line: ";" } }]),
];
