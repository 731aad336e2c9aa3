// The JavaScript API of irlens. Lines and columns count from 1; columns are in UTF-16 units.

import type { Options } from "./options.d.ts";
import type {
  Check,
  Comparison,
  DecodedMask,
  Explanation,
  Finding,
  FindingTexts,
  Missed,
  Outline,
  PassStep,
  Report,
  Rewrite,
  StoredExcerpt,
  Trace,
  Word,
} from "./report.d.ts";

export type * from "./report.d.ts";
export type { Options };

/** IR text, or the bytes of a file. */
export type Input = string | ArrayBuffer | ArrayBufferView;

/** A function, by its name or by one of its lines. */
export interface Place {
  function?: string;
  line?: number;
}

/** A value such as `%r`, or `ret`. On a line that uses it, it is explained as it is there. */
export interface Subject extends Place {
  value: string;
}

export interface LinkContent {
  /** The irlens that made the link. */
  version?: string;
  options: Options;
  text: string;
}

/** A function with what its facts rest on. Open its text with its options to make a link or a block of it. */
export interface Excerpt extends Omit<StoredExcerpt, "options"> {
  options: Options;
}

/** Text that is analysed as it changes. Methods throw an `IrlensError` for a request that has no answer. */
export interface IrlensDocument {
  /** Bytes may also be bitcode or a DXIL container. */
  setText(input: Input): void;
  /**
   * Replaces whole lines with text that has no final line break. With a count of 0, the text goes in before
   * `firstLine`, which may be one past the last.
   */
  replaceLines(firstLine: number, lineCount: number, text: string): void;
  setOptions(options: Options): void;
  text(): string;
  report(): Report;
  /** The report for some lines only, with wording and edits added. */
  view(firstLine: number, lastLine: number, options?: { quick?: boolean }): Report;
  /** Reads some more of the text, for its diagnostics. Returns the share that has been read, up to 1. */
  readMore(): number;
  annotated(): string;
  rewritten(): string;
  /** In haste, it leaves out what only the solver can tell. */
  explain(subject: Subject, options?: { hasty?: boolean }): Explanation;
  /** The inputs are as in `1.5, -0.0` or `%n=2, %p={1, 2}`; the manual of the command has the syntax. */
  run(place: Place, inputs: string): Trace;
  /** Where a NaN or an infinity is born, in the functions that these lines touch or in those that call them. */
  check(firstLine?: number, lastLine?: number): Check;
  /** One of those as Markdown, and as a module that shows it when it is run. */
  finding(finding: Pick<Finding, "functionLine" | "number">, baseUrl?: string): FindingTexts;
  outline(place: Place): Outline;
  /** The word that touches a place: a name with its definition and nearby uses, a constant with its value. */
  wordAt(line: number, column: number): Word | undefined;
  /** Takes the functions' earlier versions from another text. Without one, they are in the document's own. */
  setEarlier(input?: Input): void;
  countRewrites(): number;
  /** Of one of those, counting from 1. In haste, it has little of the solver, and no mends or Markdown. */
  verdict(number: number, options?: { hasty?: boolean; baseUrl?: string }): Rewrite;
  compare(): Comparison[];
  /** The same for one rewrite, with the text of both versions. */
  change(number: number): Comparison;
  /** A new document, of what the `passes` option makes of this one. Its rewrites are what each pass did. */
  runPasses(): IrlensDocument;
  /** The passes that made the document, or those of the dump that it holds. */
  timeline(): PassStep[];
  /** The needless instructions that LLVM's passes leave, the most worth filing first. */
  missed(): Missed[];
  /** The function at this place. A line tells the versions of a repeated function apart. */
  excerpt(place: Place & { column?: number }): Excerpt;
  /** With the `function` option, this and `markdown` hold an excerpt of the functions of that name. */
  link(baseUrl?: string): string;
  markdown(baseUrl?: string): string;
  /** Frees the document's memory. */
  close(): void;
}

export interface Irlens {
  readonly version: string;
  readonly llvmVersion: string;
  readonly defaultBaseUrl: string;
  /** The size of the wasm heap. */
  heapBytes(): number;
  /** Whether an answer has had to do without the solver, so that it is worth loading that and asking again. */
  missesSolver(): boolean;
  loadSolver(): Promise<void>;
  /** `runPasses` and `missed` need this. */
  loadPasses(): Promise<void>;
  /** With the `passes` option, it is the report on their result. */
  analyse(input: Input, options?: Options): Report;
  open(input: Input, options?: Options): IrlensDocument;
  readLink(address: string): LinkContent;
  decodeMask(text: string): DecodedMask;
}

/** A refused request. After any other error, the engine must be loaded again. */
export class IrlensError extends Error {}

/**
 * With `llvm`, loads the larger engine that also holds LLVM's own analyses. With `solver: false`, the SAT solver is
 * left for `loadSolver`.
 */
export function load(options?: { llvm?: boolean; solver?: boolean }): Promise<Irlens>;
