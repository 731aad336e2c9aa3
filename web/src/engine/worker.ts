// Holds the engine and its copy of the text, off the main thread.
import { expose } from "comlink";
import {
  type Excerpt,
  type Finding,
  type Irlens,
  type IrlensDocument,
  IrlensError,
  load,
  type Options,
  type Place,
  type Rewrite,
  type Subject,
} from "irlens";
import { surveyFrom } from "./summaries.ts";
import { askVectoriser, type LoopQuestion } from "./vectoriser.ts";

export interface LineEdit {
  firstLine: number;
  lineCount: number;
  text: string;
}

/** What has changed since the last request. */
export interface Changes {
  text?: Uint8Array;
  options?: Options;
  edits: LineEdit[];
}

/** The lines on screen, and the cursor's if it is not among them. */
export interface Lines {
  first: number;
  last: number;
  distantCursor?: number;
}

/** Leaves only what the IR itself says of a function's inputs. */
const NOTHING_ASSUMED: Options = { assume: [], denormals: "" };

let irlens: Irlens;
let document: IrlensDocument;
let options: Options = {};
/** What the pipeline has made of the document as it is. */
let made: IrlensDocument | undefined;
/** Milliseconds that count towards the next answer. */
let spentAhead = 0;

/** The document whose rewrites are asked about. */
function latest(): IrlensDocument {
  if (!options.passes) return document;
  made ??= document.runPasses();
  return made;
}

function withOptions<Result>(changes: Options, use: () => Result): Result {
  document.setOptions({ ...options, ...changes });
  try {
    return use();
  } finally {
    document.setOptions(options);
  }
}

/** A file that cannot be decoded has no text, and an error that says why. */
function decodeFile(bytes: Uint8Array): string {
  const file = irlens.open(bytes);
  const text = file.text();
  const refusal = text ? undefined : file.report().diagnostics.find(({ severity }) => severity === "error");
  file.close();
  if (refusal) throw new IrlensError(refusal.message);
  return text;
}

function foldOn(line: number): string | undefined {
  const values = document.view(line, line).functions.flatMap((holder) => holder.values);
  const libcall = values.find((value) => value.libcall)?.libcall;
  return JSON.stringify([libcall?.action, libcall?.replacement, libcall?.edits]);
}

/** Throws the warning that the assumption would bring on the function at this line. */
function checkAssumption(line: number, assumption: string): void {
  const warningsWith = (assume: string[]) =>
    withOptions({ assume }, () => document.view(line, line, { quick: true }))
      .diagnostics.filter((other) => other.severity === "warning" && other.line === line)
      .map(({ message }) => message);
  const before = warningsWith([]);
  const added = warningsWith([assumption]).find((message) => !before.includes(message));
  if (added) throw new IrlensError(added);
}

function share(form: "link" | "markdown", baseUrl: string, view: Options["view"], excerpt?: Excerpt): string {
  if (!excerpt) return withOptions({ view }, () => document[form](baseUrl));
  const part = irlens.open(excerpt.text, { ...excerpt.options, view });
  const shared = part[form](baseUrl);
  part.close();
  return shared;
}

const questions = {
  about: () => ({ version: irlens.version, llvmVersion: irlens.llvmVersion, baseUrl: irlens.defaultBaseUrl }),
  view: ({ first, last, distantCursor }: Lines, quick: boolean) => ({
    report: document.view(first, last, { quick }),
    atCursor: distantCursor ? document.view(distantCursor, distantCursor, { quick }) : undefined,
  }),
  readMore: () => document.readMore(),
  survey: (firstLine: number, lineCount: number) => surveyFrom(document, firstLine, lineCount),
  explain: (subject: Subject, pace?: { hasty: boolean }) => document.explain(subject, pace),
  run: (place: Place, inputs: string) => document.run(place, inputs),
  check: (firstLine: number, lastLine: number) => document.check(firstLine, lastLine),
  finding: (finding: Finding, baseUrl: string) => document.finding(finding, baseUrl),
  outline: (place: Place) => document.outline(place),
  wordAt: (line: number, column: number) => document.wordAt(line, column),
  countRewrites: () => latest().countRewrites(),
  verdict: (number: number, settings: { hasty?: boolean; baseUrl?: string }) => latest().verdict(number, settings),
  /** With the count, since the page may be too busy drawing to ask again. */
  firstVerdict(): [count: number, first?: Rewrite] {
    const count = document.countRewrites();
    return count ? [count, document.verdict(1, { hasty: true })] : [count];
  },
  change: (number: number) => latest().change(number),
  versions: () => ({ count: document.countRewrites(), timeline: document.timeline() }),
  result: ({ first, last }: Lines) => ({
    text: latest().text(),
    timeline: latest().timeline(),
    report: latest().view(first, last),
  }),
  assumedOfResult: () => irlens.readLink(latest().link()).options,
  missed: () => document.missed(),
  vectorise: (loop: LoopQuestion) => askVectoriser(irlens, document.text(), loop),
  foldRestsOnAssumptions: (line: number) => foldOn(line) !== withOptions(NOTHING_ASSUMED, () => foldOn(line)),
  rewritten: () => withOptions(NOTHING_ASSUMED, () => document.rewritten()),
  readLink: (address: string) => irlens.readLink(address),
  decodeMask: (text: string) => irlens.decodeMask(text),
  decodeFile,
  checkAssumption,
  checkOptions: (candidate: Options) => irlens.open("", { ...candidate, llvm: false }).close(),
  excerpt: (place: Place & { column?: number }) => document.excerpt(place),
  share,
};

export type Questions = typeof questions;

function needsPasses(name: keyof Questions): boolean {
  const aboutResult = ["countRewrites", "verdict", "change", "result", "assumedOfResult"];
  return name === "missed" || name === "vectorise" || Boolean(options.passes && aboutResult.includes(name));
}

const service = {
  async start() {
    irlens = await load({ solver: false });
    document = irlens.open("");
  },
  /** The smaller engine goes on answering until the larger one is here, and stays if that never comes. */
  async addLlvm() {
    const larger = await load({ llvm: true, solver: false });
    [irlens, document] = [larger, larger.open(document.text(), options)];
  },
  setText(text: Uint8Array) {
    const started = performance.now();
    document.setText(text);
    spentAhead += performance.now() - started;
  },
  async ask(changes: Changes, name: keyof Questions, values: unknown[]) {
    const started = performance.now() - spentAhead;
    spentAhead = 0;
    if (changes.options) {
      document.setOptions(changes.options);
      options = changes.options;
    }
    if (changes.text !== undefined) document.setText(changes.text);
    for (const edit of changes.edits) document.replaceLines(edit.firstLine, edit.lineCount, edit.text);
    if (changes.options || changes.text || changes.edits.length) {
      made?.close();
      made = undefined;
    }
    if (needsPasses(name)) await irlens.loadPasses();
    let answer: unknown = Reflect.apply(questions[name], undefined, values);
    // If the solver cannot be fetched, the answer says what it lacks.
    if (
      irlens.missesSolver() &&
      (await irlens.loadSolver().then(
        () => true,
        () => false,
      ))
    )
      answer = Reflect.apply(questions[name], undefined, values);
    return { answer, milliseconds: performance.now() - started };
  },
};

export type Service = typeof service;

// When its wasm cannot be fetched, Emscripten also rejects a promise of its own, which nothing can await.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof WebAssembly.RuntimeError) event.preventDefault();
});

expose(service);
