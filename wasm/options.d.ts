// Written by scripts/generate from src/document/options.def.

/** The command's options, by the same names. */
export interface Options {
  /** Report only on this function (NAME). */
  function?: string;
  /** Add timings to the JSON report. */
  timings?: boolean;
  /** Find where a NaN or an infinity is born, with inputs that show it. */
  check?: boolean;
  /** Check each function against its earlier version, or a second file against the first. */
  verify?: boolean;
  /** Give proofs N times their usual budget, up to 1000 (N). */
  effort?: string;
  /** Add the answers of LLVM's own analyses. */
  llvm?: boolean;
  /** Skip the deep pass. */
  quick?: boolean;
  /** Take a value or some memory to be in a set (FUNCTION:PLACE=SET). */
  assume?: readonly string[];
  /** Take pointer arguments and globals to be distinct objects. */
  noAlias?: boolean;
  /** Assume this mode for every function (ieee, preserve-sign, positive-zero, dynamic). */
  denormals?: string;
  /** Treat the IR as a shader, such as cs_6_6 (PROFILE). */
  shader?: string;
  /** Use native math functions: all, or a list such as sin,cos (NAMES). */
  useNative?: string;
  /** Allow library functions that the module does not define. */
  prelink?: boolean;
  /** First run these passes, such as sroa,instcombine,loop-vectorize<4> (NAMES). */
  passes?: string;
  /** State of the page, which the engine only carries in links. */
  view?: Readonly<Record<string, string>>;
}
