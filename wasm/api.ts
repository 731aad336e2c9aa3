// Implements types.d.ts over the wasm exports. The build strips its types into dist/, beside the engines.

import { checked, IrlensError, optional, shapes } from "./checks.js";
import type { Engine, Export } from "./engine-lean.js";
import { OPTIONS } from "./option-table.js";
import type { Input, Irlens, IrlensDocument, Options } from "./types.d.ts";

export { IrlensError };

type Argument = number | string | Uint8Array | undefined;
type Setting = [name: string, value?: string];

const LAST_LINE = 2 ** 31 - 1;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

function toBytes(input: Input): Uint8Array {
  if (typeof input === "string") return encoder.encode(input);
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (input instanceof ArrayBuffer) return new Uint8Array(input);
  throw new IrlensError("the input must be a string or bytes");
}

/** A range may be left open with Infinity. */
const toRange = (...lines: number[]) =>
  lines.map((line) => checked(line === Infinity ? LAST_LINE : line, shapes.count, "a line"));

function toSettings(options: Options): Setting[] {
  return OPTIONS.flatMap(({ key, name, form }): Setting[] => {
    if (form === "flag") return options[key] ? [[name]] : [];
    if (form === "text") return options[key] ? [[name, options[key]]] : [];
    if (form === "list") return (options[key] ?? []).map((value) => [name, value]);
    return Object.entries(options[key] ?? {}).map(([part, value]) => [`${name}-${part}`, value]);
  });
}

/** A link from a later version may have options that this one lacks. */
function toOptions(settings: Setting[]): Options {
  const options: Options = {};
  for (const [given, value = ""] of settings)
    for (const { key, name, form } of OPTIONS) {
      if (form === "map" ? !given.startsWith(`${name}-`) : given !== name) continue;
      if (form === "flag") options[key] = true;
      else if (form === "text") options[key] = value;
      else if (form === "list") options[key] = [...(options[key] ?? []), value];
      else options[key] = { ...options[key], [given.slice(name.length + 1)]: value };
    }
  return options;
}

function bind(engine: Engine) {
  function call(name: Export, ...values: Argument[]): number {
    const copies: number[] = [];
    const result = engine[`_${name}`](
      ...values.map((value) => {
        if (value === undefined || typeof value === "number") return value ?? 0;
        const bytes = toBytes(value);
        const pointer = engine._malloc(bytes.length + 1);
        if (!pointer) throw new IrlensError("this input is too large to hold in memory");
        engine.HEAPU8.set(bytes, pointer);
        engine.HEAPU8[pointer + bytes.length] = 0;
        copies.push(pointer);
        return pointer;
      }),
    );
    for (const pointer of copies) engine._free(pointer);
    return result;
  }

  /** For the exports that return nothing, or else a message. */
  function request(name: Export, ...values: Argument[]): void {
    const problem = call(name, ...values);
    if (problem) throw new IrlensError(engine.UTF8ToString(problem));
  }

  function output(): string {
    const start = engine._output_data();
    return decoder.decode(engine.HEAPU8.subarray(start, start + engine._output_length()));
  }

  function text(name: Export, ...values: Argument[]): string {
    request(name, ...values);
    return output();
  }

  const fill = (pointer: number, bytes: Uint8Array) => engine.HEAPU8.set(bytes, pointer);
  return {
    call,
    fill,
    request,
    output,
    text,
    json: (name: Export, ...values: Argument[]) => JSON.parse(text(name, ...values)),
  };
}

function newDocument(bound: ReturnType<typeof bind>, pointer: number, current: Options = {}): IrlensDocument {
  const { call, fill, request, output, text, json } = bound;
  let earlier = 0;
  function self(): number {
    if (!pointer) throw new IrlensError("this document is closed");
    return pointer;
  }
  function apply(options: Options): void {
    for (const target of earlier ? [self(), earlier] : [self()]) {
      call("irlens_reset_options", target);
      for (const [name, value] of toSettings(options)) request("irlens_set_option", target, name, value);
    }
  }
  function atPace<Result>(hasty: boolean | undefined, ask: () => Result): Result {
    call("irlens_set_hasty", self(), Number(Boolean(hasty)));
    try {
      return ask();
    } finally {
      call("irlens_set_hasty", self(), 0);
    }
  }
  function setText(target: number, input: Input): void {
    const bytes = toBytes(input);
    const room = call("reserve_text", target, bytes.length);
    if (room) fill(room, bytes);
    call("irlens_set_text", target, room, bytes.length);
  }
  return {
    setText: (input) => setText(self(), input),
    replaceLines(firstLine, lineCount, lines) {
      const bytes = toBytes(lines);
      const range = [checked(firstLine, shapes.count, "firstLine"), checked(lineCount, shapes.count, "lineCount")];
      request("irlens_replace_lines", self(), ...range, bytes, bytes.length);
    },
    setOptions(options) {
      checked(options, shapes.options, "options");
      try {
        apply(options);
      } catch (error) {
        apply(current);
        throw error;
      }
      current = structuredClone(options);
    },
    view(firstLine, lastLine, options = {}) {
      const { quick = false } = checked(options, shapes.viewOptions, "options");
      const range = toRange(firstLine, lastLine);
      call("irlens_set_quick", self(), Number(quick || Boolean(current.quick)));
      const report = json("write_view", self(), ...range);
      call("irlens_set_quick", self(), Number(Boolean(current.quick)));
      return report;
    },
    text: () => text("write_text", self()),
    report: () => json("write_json", self()),
    readMore: () => call("irlens_read_more", self()),
    annotated: () => text("write_annotated", self()),
    rewritten: () => text("write_rewritten", self()),
    explain(subject, options = {}) {
      checked(subject, shapes.subject, "subject");
      const { hasty } = checked(options, shapes.pace, "options");
      return atPace(hasty, () => json("write_explanation", self(), subject.function, subject.value, subject.line));
    },
    run(place, inputs) {
      checked(place, shapes.place, "place");
      return json("write_run", self(), place.function, place.line, checked(inputs, shapes.text, "inputs"));
    },
    check: (firstLine = 1, lastLine = Infinity) => json("write_check", self(), ...toRange(firstLine, lastLine)),
    finding(finding, baseUrl) {
      const place = [finding?.functionLine, finding?.number].map((part) =>
        checked(part, shapes.count, "a finding's line and number"),
      );
      return json("write_finding", self(), ...place, checked(baseUrl, optional(shapes.text), "baseUrl"));
    },
    outline(place) {
      checked(place, shapes.place, "place");
      return json("write_outline", self(), place.function, place.line);
    },
    wordAt: (line, column) =>
      json("write_word", self(), checked(line, shapes.count, "line"), checked(column, shapes.count, "column")) ??
      undefined,
    setEarlier(input) {
      const bytes = input === undefined ? undefined : toBytes(input);
      const replaced = earlier;
      earlier = bytes ? call("irlens_document_with_options_of", self()) : 0;
      call("irlens_set_earlier", self(), earlier);
      call("irlens_document_delete", replaced);
      if (bytes) setText(earlier, bytes);
    },
    countRewrites: () => call("irlens_count_rewrites", self()),
    verdict(number, options = {}) {
      const { hasty, baseUrl } = checked(options, shapes.verdictOptions, "options");
      return atPace(hasty, () => json("write_verdict", self(), checked(number, shapes.count, "number"), baseUrl));
    },
    compare: () => json("write_comparison", self()),
    change: (number) => json("write_change", self(), checked(number, shapes.count, "number")),
    runPasses() {
      const result = call("run_passes", self());
      if (!result) throw new IrlensError(output());
      return newDocument(bound, result, { ...current, passes: "" });
    },
    timeline: () => json("write_timeline_of", self()),
    missed: () => json("write_missed", self()),
    excerpt(place) {
      checked(place, shapes.cursor, "place");
      const excerpt = json("write_excerpt", self(), place.function, place.line, place.column);
      return { ...excerpt, options: toOptions(excerpt.options) };
    },
    link: (baseUrl) => text("write_link", self(), checked(baseUrl, optional(shapes.text), "baseUrl")),
    markdown: (baseUrl) => text("write_markdown", self(), checked(baseUrl, optional(shapes.text), "baseUrl")),
    close() {
      for (const target of [pointer, earlier]) call("irlens_document_delete", target);
      pointer = earlier = 0;
    },
  };
}

/** In a browser a module fetches its own wasm; Node cannot fetch a file. */
function settingsFor(file: string) {
  const files = globalThis.process?.getBuiltinModule("node:fs");
  return files ? { wasmBinary: files.readFileSync(new URL(file, import.meta.url)) } : {};
}

async function instantiate(llvm: boolean): Promise<Engine> {
  const { default: create } = await (llvm ? import("./engine-llvm.js") : import("./engine-lean.js"));
  return create(settingsFor(llvm ? "engine-llvm.wasm" : "engine-lean.wasm"));
}

const instantiateSolver = async () => (await import("./solver.js")).default(settingsFor("solver.wasm"));

export async function load(settings: { llvm?: boolean; solver?: boolean } = {}): Promise<Irlens> {
  const { llvm = false, solver = true } = checked(settings, shapes.loadOptions, "options");
  const [engine, loadedSolver] = await Promise.all([instantiate(llvm), solver ? instantiateSolver() : undefined]);
  engine.solver = loadedSolver;
  const bound = bind(engine);
  function open(input: Input, options: Options = {}): IrlensDocument {
    const document = newDocument(bound, bound.call("irlens_document_new"));
    try {
      document.setOptions(options);
      document.setText(input);
    } catch (error) {
      document.close();
      throw error;
    }
    return document;
  }
  return {
    version: engine.UTF8ToString(engine._irlens_version()),
    llvmVersion: engine.UTF8ToString(engine._irlens_llvm_version()),
    defaultBaseUrl: engine.UTF8ToString(engine._irlens_default_base_url()),
    heapBytes: () => engine.HEAPU8.length,
    missesSolver: () => Boolean(engine.missesSolver),
    async loadSolver() {
      engine.missesSolver = false;
      engine.solver ??= await instantiateSolver();
    },
    async loadPasses() {
      engine.passes ??= await (await import("./passes.js")).default(settingsFor("passes.wasm"));
    },
    open,
    analyse(input, options) {
      const document = open(input, options);
      let result = document;
      try {
        if (options?.passes) result = document.runPasses();
        return result.report();
      } finally {
        for (const opened of [result, document]) opened.close();
      }
    },
    readLink(address) {
      const content = bound.json("write_link_content", checked(address, shapes.text, "address"));
      return { ...content, options: toOptions(content.options) };
    },
    decodeMask(text) {
      const decoded = bound.json("write_decoded_mask", checked(text, shapes.text, "text"));
      if (decoded.error) throw new IrlensError(decoded.error);
      return decoded;
    },
  };
}
