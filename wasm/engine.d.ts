// What Emscripten makes of exports.c and exports.txt.
declare module "*/engine-lean.js" {
  export type Engine = Record<`_${Export}`, (...numbers: number[]) => number> & {
    HEAPU8: Uint8Array;
    UTF8ToString(pointer: number): string;
    /** These two are for solver-library.js. */
    solver?: object;
    missesSolver?: boolean;
    /** For passes-library.js. */
    passes?: object;
  };
  export type Export =
    | "malloc"
    | "free"
    | "reserve_text"
    | `irlens_${"version" | "llvm_version" | "default_base_url" | "document_new" | "document_delete"}`
    | `irlens_${"set_option" | "reset_options" | "set_quick" | "set_text" | "replace_lines" | "read_more"}`
    | `irlens_${"document_with_options_of" | "set_hasty" | "set_earlier" | "count_rewrites"}`
    | "run_passes"
    | `write_${"verdict" | "change" | "timeline_of" | "missed"}`
    | `output_${"data" | "length"}`
    | `write_${"text" | "json" | "annotated" | "rewritten" | "comparison" | "link" | "markdown" | "view" | "check"}`
    | `write_${"explanation" | "run" | "finding" | "outline" | "word" | "excerpt" | "link_content" | "decoded_mask"}`;
  export default function create(settings: { wasmBinary?: Uint8Array }): Promise<Engine>;
}

declare module "*/engine-llvm.js" {
  export { default } from "*/engine-lean.js";
}

declare module "*/solver.js" {
  export default function create(settings: { wasmBinary?: Uint8Array }): Promise<object>;
}

declare module "*/passes.js" {
  export { default } from "*/solver.js";
}
