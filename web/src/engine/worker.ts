// Holds the engine and its copy of the text, off the main thread.
import { expose } from "comlink";
import { type Irlens, type IrlensDocument, load, type Options, type Place, type Subject } from "irlens";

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

let irlens: Irlens;
let document: IrlensDocument;
let options: Options = {};
/** Milliseconds that count towards the next answer. */
let spentAhead = 0;

function withDocument<Result>(other: IrlensDocument, use: (document: IrlensDocument) => Result): Result {
  const result = use(other);
  other.close();
  return result;
}

const questions = {
  about: () => ({ version: irlens.version, llvmVersion: irlens.llvmVersion, baseUrl: irlens.defaultBaseUrl }),
  view: (firstLine: number, lastLine: number, quick: boolean) => document.view(firstLine, lastLine, { quick }),
  readMore: () => document.readMore(),
  explain: (subject: Subject) => document.explain(subject),
  run: (place: Place, inputs: string) => document.run(place, inputs),
  outline: (place: Place) => document.outline(place),
  wordAt: (line: number, column: number) => document.wordAt(line, column),
  compare: () => document.compare(),
  rewritten: () => document.rewritten(),
  readLink: (address: string) => irlens.readLink(address),
  decodeMask: (text: string) => irlens.decodeMask(text),
  decodeFile: (bytes: Uint8Array) => withDocument(irlens.open(bytes), (file) => file.text()),
  checkOptions: (candidate: Options) => irlens.open("", { ...candidate, llvm: false }).close(),
  share(form: "link" | "markdown", baseUrl: string, extra: Options) {
    document.setOptions({ ...options, ...extra });
    const shared = document[form](baseUrl);
    document.setOptions(options);
    return shared;
  },
};

export type Questions = typeof questions;

const service = {
  async start(llvm: boolean) {
    irlens = await load({ llvm });
    document = irlens.open("");
  },
  setText(text: Uint8Array) {
    const started = performance.now();
    document.setText(text);
    spentAhead += performance.now() - started;
  },
  ask(changes: Changes, name: keyof Questions, values: unknown[]) {
    const started = performance.now() - spentAhead;
    spentAhead = 0;
    if (changes.options) {
      document.setOptions(changes.options);
      options = changes.options;
    }
    if (changes.text !== undefined) document.setText(changes.text);
    for (const edit of changes.edits) document.replaceLines(edit.firstLine, edit.lineCount, edit.text);
    const answer: unknown = Reflect.apply(questions[name], undefined, values);
    return { answer, milliseconds: performance.now() - started };
  },
};

export type Service = typeof service;

expose(service);
