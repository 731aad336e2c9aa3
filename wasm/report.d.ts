// The JSON that the engine writes. Fields marked "view" come only from `IrlensDocument.view`.

export type FpClass = "snan" | "qnan" | "ninf" | "nnorm" | "nsub" | "nzero" | "pzero" | "psub" | "pnorm" | "pinf";

export interface Report {
  schema: 1;
  shaderFlags?: ModuleFlags;
  functions: FunctionReport[];
  diagnostics: Diagnostic[];
  timings?: { parse: number; analysis: number };
}

export interface Diagnostic {
  severity: "error" | "warning" | "note";
  line: number;
  column: number;
  message: string;
  suggestion?: string;
  llvmMessage?: string;
}

export interface FunctionReport {
  name: string;
  line: number;
  endLine: number;
  skipped?: true;
  shaderFlags?: Mask;
  values: Value[];
  recurrences: Recurrence[];
  loops: Loop[];
}

export interface Value {
  name?: string;
  line: number;
  role?: "argument" | "return";
  classes?: FpClass[];
  range?: [string, string];
  makes?: ("nan" | "inf")[];
  llvmClasses?: FpClass[];
  parts?: FpClass[][];
  finding?: string;
  freeFlags?: string;
  operation?: string;
  sets?: string[];
  inherits?: string[];
  libcall?: Libcall;
  /** view */
  type?: string;
  /** view */
  label?: string;
  /** view */
  rangeLabel?: string;
  /** view */
  undef?: true;
  /** view: the flags that allow another formula than the one written. */
  licenses?: string;
}

export interface Edit {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  text: string;
}

export interface Libcall {
  action: "constant" | "native" | "sincos-split" | "sincos-merge" | "intrinsic" | "rewrite" | "none";
  function: string;
  values?: string[];
  cosines?: string[];
  replacement?: string;
  cost?: string;
  llvm?: string;
  hint?: string;
  /** view */
  label?: string;
  /** view */
  edits?: Edit[];
}

export interface Mention {
  name?: string;
  line: number;
}

export interface Recurrence {
  name: string;
  line: number;
  slotLine?: number;
  loop: number;
  category: "induction" | "reduction" | "fixed-order" | "polynomial" | "geometric" | "scan" | "linear" | "unknown";
  kind?: string;
  ordered?: boolean;
  start?: string;
  step?: string;
  identity?: string;
  closedForm?: string;
  update?: string;
  flags?: string;
  narrowedType?: string;
  chain: number[];
  exit?: Mention;
  store?: Mention;
  orderedBy?: Mention;
  /** Whether LLVM 22 recognises it as written. */
  llvm: boolean;
  llvmObstacle?: string;
  llvmAnswer?: { category: string; kind?: string; ordered: boolean };
  cause?: string;
  blamed?: Mention;
  fix?: { flags: string; effect: string; edits?: Edit[] };
  /** view */
  label?: string;
}

export interface Loop {
  header: string;
  line: number;
  depth: number;
  tripCount?: string;
  maxTripCount?: string;
  signed?: true;
  /** view */
  extent?: [number, number][];
}

export interface Mask {
  mask: string;
  features: string;
  names: string[];
}

export interface DecodedMask extends Mask {
  declared?: string;
  /** Set by the code, but not declared. */
  undeclared?: string[];
  /** Declared, but set by nothing. */
  uncaused?: string[];
}

export interface ModuleFlags extends DecodedMask {
  rules: string;
  validator?: string;
  flags: Flag[];
}

export interface Flag {
  name: string;
  bit: number;
  meaning: string;
  shaderModel: string;
  copied?: true;
  causes: { line: number; reason: string; record?: true }[];
}

export interface Step {
  line: number;
  depth: number;
  text: string;
}

export interface Trace {
  inputs: { name: string; type: string; value: string; bits: string }[];
  values: { line: number; name: string; value: string; times: number }[];
  end: "returned" | "stopped" | "undefined";
  endLine: number;
}

export interface Explanation {
  function: string;
  name: string;
  type: string;
  line: number;
  useLine?: number;
  summary: string;
  classes?: FpClass[];
  reasons: { classes: FpClass[]; headline: string; steps: Step[] }[];
  nanOrigins: Step[];
  infOrigins: Step[];
  witnesses: (Trace & { class: FpClass })[];
  llvm?: { classes: FpClass[]; missed: FpClass[]; contradicted: FpClass[]; excuse?: string; reproducer?: string };
}

export interface Block {
  name: string;
  line: number;
  endLine: number;
  reached: boolean;
  loopDepth: number;
  successors: { block: number; when?: boolean; back?: true }[];
  recurrences: string[];
}

export interface Outline {
  name: string;
  line: number;
  endLine: number;
  arguments: { name: string; type: string; number: boolean }[];
  blocks: Block[];
}

export interface Comparison {
  before: string;
  beforeLine: number;
  after: string;
  afterLine: number;
  changes: { name: string; line: number; before: string; after: string; gained: FpClass[]; lost: FpClass[] }[];
}
