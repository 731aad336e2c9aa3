// Written by scripts/generate from docs/report.schema.json.

/** From 1, in the text as pasted. */
export type Line = number;
export type Hex = string;
export type FpClass = "snan" | "qnan" | "ninf" | "nnorm" | "nsub" | "nzero" | "pzero" | "psub" | "pnorm" | "pinf";
export type Classes = FpClass[];
/** From 1, in UTF-16 units. */
export type Column = number;
/** `stopped` means that it could not be followed any further. */
export type RunEnd = "returned" | "stopped" | "undefined";
/** What `--compare` prints. */
export type Comparisons = Comparison[];
/** Each is a name, and perhaps a value. */
export type Settings = ([string] | [string, string])[];

/** What `irlens --json` prints, and with more fields what a view holds. The definitions also cover every other output: explanation, trace, check, findingTexts, rewrite, outline, comparisons, word, excerpt, linkContent and decodedMask. Later versions may add fields. */
export interface Report {
  schema: 1;
  shaderFlags?: ModuleFlags;
  functions: FunctionReport[];
  diagnostics: Diagnostic[];
  /** In milliseconds. */
  timings?: {
    parse: number;
    analysis: number;
  };
  findings?: Finding[];
  promises?: PromiseCheck[];
  checked?: CheckedFunction[];
  /** With `passes`: their result, to which the report's lines refer. */
  ir?: string;
  /** With `passes` or `verify`. */
  timeline?: PassStep[];
  rewrites?: Rewrite[];
}
export interface ModuleFlags {
  resources: {
    line: Line;
    /** As in `u0, RWTexture2D<float4> Output`. */
    declaration: string;
    register?: string;
    type?: string;
    name?: string;
  }[];
  mask: Hex;
  /** The SFI0 feature bits. */
  features: string;
  names: string[];
  rules: "llvm" | "dxc";
  validator?: string;
  declared?: Hex;
  /** Set by the code, but not declared. */
  undeclared?: string[];
  /** Declared, but set by nothing. */
  uncaused?: string[];
  flags: Flag[];
  /** Only in a view. On the lines of metadata. */
  notes?: Note[];
}
export interface Flag {
  name: string;
  bit: number;
  meaning: string;
  shaderModel: string;
  /** Taken from the declared mask. */
  copied?: true;
  causes: {
    line: Line;
    reason: string;
    /** The line is metadata. */
    record?: true;
  }[];
}
/** Something to show beside a line. A line's notes come in the order in which to show them. */
export interface Note {
  line: Line;
  /** `makes`, `sharper` and `llvm` are remarks on the `classes` before them. */
  kind:
    | "skipped"
    | "classes"
    | "makes"
    | "sharper"
    | "llvm"
    | "finding"
    | "advice"
    | "operation"
    | "flags"
    | "libcall"
    | "recurrence"
    | "loop";
  /** What a user turns off to hide it. Without one, it always shows. */
  layer?: "classes" | "advice" | "recurrence" | "flags" | "libcall";
  text: string;
  /** It sums up other notes, or says that nothing was found. */
  quiet?: true;
  classes?: Classes;
  /** To follow the text. */
  range?: string;
  /** Tells a function's recurrences apart. */
  group?: number;
  /** The lines in view that update a recurrence. */
  chain?: Line[];
}
export interface FunctionReport {
  name: string;
  line: Line;
  endLine: Line;
  /** It has an error, and so no results. */
  skipped?: true;
  shaderFlags?: Mask;
  values: Value[];
  recurrences: Recurrence[];
  loops: Loop[];
  /** Only in a view. */
  notes?: Note[];
}
export interface Mask {
  mask: Hex;
  /** The SFI0 feature bits. */
  features: string;
  names: string[];
}
export interface Value {
  /** Absent for a void instruction. */
  name?: string;
  line: Line;
  role?: "argument" | "return";
  classes?: Classes;
  /** The hull of the values that are not NaN: decimals that are exact as doubles, or inf. */
  range?: [string, string];
  /** What can first arise here. */
  makes?: ("nan" | "inf")[];
  llvmClasses?: Classes;
  /** Of each lane or member. */
  parts?: Classes[];
  /** Such as `always false`. */
  finding?: string;
  /** Flags that could be added without a change in meaning. */
  freeFlags?: string;
  /** What a shader's source calls the thing that it reads or writes. */
  hlsl?: string;
  /** The name of a dx.op call. */
  operation?: string;
  sets?: string[];
  inherits?: string[];
  libcall?: Libcall;
  /** Only in a view. */
  type?: string;
  /** Only in a view. The classes in words. */
  label?: string;
  /** Only in a view. */
  rangeLabel?: string;
  /** Only in a view. It may be undef. */
  undef?: true;
  /** Only in a view. The flags that allow another formula than the one written. */
  licenses?: string;
}
export interface Libcall {
  action: "constant" | "native" | "sincos-split" | "sincos-merge" | "intrinsic" | "rewrite" | "none";
  /** The demangled name. */
  function: string;
  values?: string[];
  cosines?: string[];
  replacement?: string;
  /** What the fold gives up. */
  cost?: string;
  /** Where LLVM 22 differs. */
  llvm?: string;
  /** What would let the call fold. */
  hint?: string;
  /** Only in a view. */
  label?: string;
  /** Only in a view. */
  edits?: Edit[];
}
export interface Edit {
  line: Line;
  column: Column;
  endLine: Line;
  endColumn: Column;
  text: string;
}
export interface Recurrence {
  name: string;
  line: Line;
  slotLine?: Line;
  loop: Line;
  category: "induction" | "reduction" | "fixed-order" | "polynomial" | "geometric" | "scan" | "linear" | "unknown";
  kind?: string;
  /** It may not be reassociated. */
  ordered?: boolean;
  start?: string;
  step?: string;
  identity?: string;
  closedForm?: string;
  update?: string;
  flags?: string;
  narrowedType?: string;
  chain: Line[];
  exit?: Mention;
  store?: Mention;
  orderedBy?: Mention;
  blamed?: Mention;
  /** LLVM 22 recognises it as written. */
  llvm: boolean;
  llvmObstacle?: string;
  llvmAnswer?: {
    category: string;
    kind?: string;
    ordered: boolean;
  };
  /** Why it is no reduction, or must stay in order. */
  cause?: string;
  /** The job that it does with its partner. */
  idiom?: "kahan" | "argmin" | "argmax";
  partner?: Mention;
  /** Why LLVM 22's vectorizer refuses it. */
  blocksVectorising?: string;
  fix?: Fix;
  /** Only in a view. */
  label?: string;
}
export interface Mention {
  name?: string;
  line: Line;
}
/** All the fast-math flags that a loop's recurrences lack. */
export interface Fix {
  flags: string;
  effect: string;
  edits?: Edit[];
}
export interface Loop {
  header: string;
  line: Line;
  depth: number;
  tripCount?: string;
  maxTripCount?: string;
  /** An exact count that holds only if the condition does. */
  conditionalTripCount?: {
    count: string;
    condition: string;
  };
  /** The count reads its values as signed. */
  signed?: true;
  /** What it is of a source loop that the optimiser has split. `mainLine` is the header of its main body. */
  part?: {
    role: "vector body" | "vector epilogue" | "unrolled body" | "remainder";
    mainLine: Line;
    lanes?: number;
    /** The lanes are a multiple of vscale. */
    scalable?: true;
    /** Of the source's body, or its vector form, in an iteration. */
    copies?: number;
  };
  /** Whether its recurrences let LLVM 22 vectorise it. Memory dependences and cost are not judged. */
  vectorising: {
    verdict: "allowed" | "blocked" | "vectorised" | "outer" | "unknown";
    summary: string;
    reason: string;
    blockers: Mention[];
    fix?: Fix;
  };
  /** Only in a view. The stretches of lines that its blocks take. */
  extent?: [Line, Line][];
}
export interface Diagnostic {
  severity: "error" | "warning" | "note";
  line: Line;
  column: Column;
  message: string;
  suggestion?: string;
  llvmMessage?: string;
  /** Only in a view. Where the word that it points at ends. */
  endColumn?: number;
}
/** A place where a NaN or an infinity is born, or breaks a promise. */
export interface Finding {
  /** Whose inputs lead there; the line may lie in a callee. */
  function: string;
  functionLine: Line;
  /** Tells one function's findings apart. */
  number: number;
  line: Line;
  /** `undefined` is a broken promise that is undefined behaviour at once. */
  kind: "nan" | "inf" | "undefined";
  status: "confirmed" | "open";
  message: string;
  /** By which the IR says that this cannot happen. */
  promise?: "nnan" | "ninf" | "nofpclass";
  source?: SourceLine;
  callLine?: Line;
  calledFrom?: SourceLine[];
  /** Of a confirmed one, as `--run` takes it. */
  witness?: string;
  /** Each FP input of the witness is 0, or from 1e-6 to 1e6 in size. */
  ordinary?: boolean;
  /** The functions without a body whose results or effects the run made up. */
  unknownCalls?: string[];
  /** What the witness rests on. */
  caveat?: string;
  /** Why an open one is neither confirmed nor ruled out. */
  obstacle?: string;
  /** One that would rule it out. */
  assumption?: string;
  consequences: Consequence[];
}
export interface SourceLine {
  file: string;
  function?: string;
  line?: number;
  column?: number;
  /** Where the debug info holds the source. */
  text?: string;
}
/** What merely follows from a finding. */
export interface Consequence {
  line: Line;
  /** `undefined` is a broken promise that is undefined behaviour at once. */
  kind: "nan" | "inf" | "undefined";
  status: "confirmed" | "open";
  message: string;
  /** By which the IR says that this cannot happen. */
  promise?: "nnan" | "ninf" | "nofpclass";
  source?: SourceLine;
}
export interface PromiseCheck {
  line: Line;
  /** Missing where the line only rests on another's. */
  promise?: "nnan" | "ninf" | "nofpclass";
  status: "proved" | "open" | "broken";
  text?: string;
}
export interface CheckedFunction {
  function: string;
  line: Line;
  /** Of the inputs that have no assumption. */
  assumesFinite: boolean;
  complete: boolean;
}
/** One pass of a pipeline or a dump. */
export interface PassStep {
  pass: string;
  line?: Line;
  /** The dump shows a function here for the first time. */
  start?: true;
  /** The dump shows only part of its work, so it is checked with a later step. */
  putOff?: true;
  /** Their numbers, from 1. */
  rewrites: number[];
  /** The vectoriser's own words. A loop goes by its header's name before the pass. */
  remarks: {
    function: string;
    loop: string;
    message: string;
  }[];
}
/** A function checked against its earlier version. */
export interface Rewrite {
  before: string;
  beforeLine: Line;
  after: string;
  afterLine: Line;
  /** Where a dump does not tell which it was, several, joined by `or`. */
  pass?: string;
  /** What that pass did, if the rewrite is wrong. */
  blame?: string;
  flags: {
    name: string;
    added?: string;
    dropped?: string;
  }[];
  verdict: "correct" | "wrong" | "unknown";
  proof?: "terms" | "exhaustion" | "solver";
  cause?: "value" | "poison" | "memory" | "undefined";
  summary: string;
  message: string;
  /** More effort may decide it. */
  pastBudget?: true;
  /** The counterexample. Of an unknown verdict: a difference that may be allowed. */
  example?: {
    inputs: string;
    /** In memory; absent if the results differ. */
    place?: string;
    /** Between the two, if both are finite. */
    ulps?: string;
    before: RewriteRun;
    after: RewriteRun;
  };
  mends: Mend[];
  /** Only from `irlens_write_verdict`. */
  markdown?: string;
}
export interface RewriteRun {
  /** What it returns, or leaves at the place. */
  result?: string;
  partingLine?: Line;
  values: {
    line: Line;
    name: string;
    /** Its last. */
    value: string;
    times: number;
  }[];
}
/** A change after which the rewrite is proved correct. */
export interface Mend {
  text: string;
  /** Whose text the edits are for. */
  side: "before" | "after";
  edits: Edit[];
  assumptions: string[];
}
/** What `--decode` prints for a mask. */
export interface DecodedMask {
  mask: Hex;
  /** The SFI0 feature bits. */
  features: string;
  names: string[];
  declared?: Hex;
  /** Set by the code, but not declared. */
  undeclared?: string[];
  /** Declared, but set by nothing. */
  uncaused?: string[];
}
/** What `--decode` prints for any other text. */
export interface DecodeRefusal {
  error: string;
}
export interface Step {
  line: Line;
  depth: number;
  text: string;
}
export interface RunInput {
  /** As `--run` takes it. */
  name: string;
  type: string;
  value: string;
  bits: Hex;
  /** The same by the debug info. */
  sourceName?: string;
}
export interface RunValue {
  line: Line;
  name: string;
  /** The last one; `?` where LLVM leaves it open. */
  value: string;
  /** How often the line ran. */
  times: number;
  /** To show beside the line. */
  label: string;
}
/** What `--run` prints. */
export interface Trace {
  /** An argument is outside what is assumed or known of it. */
  ruledOut?: true;
  inputs: RunInput[];
  values: RunValue[];
  end: RunEnd;
  endLine: Line;
  /** The functions without a body whose results or effects the run made up. */
  unknownCalls?: string[];
}
/** A run in which a value has this class. */
export interface Witness {
  class: FpClass;
  inputs: RunInput[];
  values: RunValue[];
  end: RunEnd;
  endLine: Line;
  /** The functions without a body whose results or effects the run made up. */
  unknownCalls?: string[];
}
/** What `--explain --json` prints. */
export interface Explanation {
  function: string;
  name: string;
  type: string;
  line: Line;
  useLine?: Line;
  /** The first variable that the debug info says holds the value. */
  variable?: string;
  /** Where the value comes from in the source, and then each call through which it was inlined. */
  source?: SourceLine[];
  summary: string;
  classes?: Classes;
  reasons: {
    classes: Classes;
    headline: string;
    steps: Step[];
  }[];
  nanOrigins: Step[];
  infOrigins: Step[];
  witnesses: Witness[];
  /** Those of the classes that the solver rules out. */
  disproved?: Classes;
  llvm?: {
    classes: Classes;
    missed: Classes;
    contradicted: Classes;
    /** Why LLVM may be within its rights. */
    excuse?: string;
    /** A module for `opt`. */
    reproducer?: string;
  };
}
export interface Block {
  name: string;
  line: Line;
  endLine: Line;
  reached: boolean;
  loopDepth: number;
  successors: {
    /** An index into the blocks. */
    block: number;
    when?: boolean;
    /** A switch's value for this edge, or `default`. */
    case?: string;
    back?: true;
  }[];
  recurrences: string[];
}
/** A function's arguments and control flow. */
export interface Outline {
  name: string;
  line: Line;
  endLine: Line;
  arguments: {
    name: string;
    type: string;
    number: boolean;
    integer: boolean;
  }[];
  /** What else is worth an assumption: the memory behind arguments, loads, and results of unknown calls. */
  places: {
    name: string;
    integer: boolean;
    memory: boolean;
  }[];
  blocks: Block[];
}
export interface Comparison {
  before: string;
  beforeLine: Line;
  after: string;
  afterLine: Line;
  pass?: string;
  /** This and the next come only from `irlens_write_change`. */
  beforeText?: string;
  afterText?: string;
  /** FP values of either version that the other has no match for. */
  unmatched: number;
  changes: {
    name: string;
    line: Line;
    before: string;
    after: string;
    gained: Classes;
    /** Those of the gained that new flags or attributes make poison. */
    promised: Classes;
    lost: Classes;
  }[];
}
export interface Span {
  line: Line;
  column: Column;
  endLine: Line;
  endColumn: Column;
}
/** The word at a place in the text. */
export interface Word {
  /** A `class` is a word inside `nofpclass(...)`. */
  kind: "local" | "type" | "global" | "intrinsic" | "attributes" | "metadata" | "constant" | "class" | "keyword";
  text: string;
  span: Span;
  definition?: Span;
  /** Of a name: its uses and its definition, as far as they are nearby. */
  mentions: Span[];
  /** Of an FP constant in hexadecimal. */
  value?: string;
}
/** What `irlens_write_excerpt` writes. */
export interface StoredExcerpt {
  options: Settings;
  text: string;
  /** Its name in the text, which for a fragment may be new. */
  function?: string;
  /** Where the given place is in the text. */
  line: number;
  column: Column;
  /** The lines of the original whose facts are not the same in the excerpt. */
  changes: {
    line: Line;
    before: string;
    after: string;
  }[];
}
/** What `irlens_write_link_content` writes. */
export interface StoredLink {
  version?: string;
  options: Settings;
  text: string;
}
/** What `--check` adds to a report. */
export interface Check {
  findings: Finding[];
  promises: PromiseCheck[];
  checked: CheckedFunction[];
}
/** A needless instruction that LLVM's passes leave. */
export interface Missed {
  kind: "branch" | "compare" | "clamp" | "fabs";
  function: string;
  line: Line;
  message: string;
  /** Of the places that have this pattern. */
  count: number;
  /** A module with `@src` and `@tgt`. */
  pair: string;
  /** Otherwise they are the whole function. */
  reduced: boolean;
  verdict: "correct" | "unknown";
  verdictMessage: string;
}
/** What `irlens_write_finding` writes. */
export interface FindingTexts {
  markdown: string;
  /** A module for `lli`, if a host can run one. */
  reproducer?: string;
}
