// How a module is written down changes no fact.
import assert from "node:assert/strict";
import { test } from "node:test";
import { seeds } from "../soundness/execute.js";
import { moduleOf, richProgram } from "../soundness/programs.js";
import { compiledModules } from "../support/compiled.js";
import { loadWasm, run } from "../support/irlens.js";
import { Random } from "../support/random.js";

const irlens = await loadWasm();
const opt = (input, ...options) => run("opt-22", ["-S", ...options], { input });
const modules = [...compiledModules(1), ["generated", moduleOf(seeds(0, 150).map(richProgram), "plain")]].map(
  ([name, text]) => [name, opt(text.replaceAll(" optnone", ""), "-strip-debug", "-passes=instnamer")],
);

/** All that the report says, by name and without lines. */
function factsOf(text, rename = (name) => name) {
  const isAboutLines = (key) => /line$|^loop$|^chain$|^edits$/i.test(key);
  const { functions, diagnostics } = irlens.analyse(text);
  assert.deepEqual(
    diagnostics.filter(({ message }) => !/its callers|no natural loop/.test(message)),
    [],
  );
  const json = JSON.stringify(functions, (key, value) => (isAboutLines(key) ? undefined : value));
  const sorted = (entries) => entries.map((entry) => JSON.stringify(entry)).sort();
  return JSON.parse(rename(json)).map(({ name, values, recurrences, loops }) => ({
    name,
    entries: sorted([...values, ...recurrences, ...loops]),
  }));
}

function shuffleBlocks(text, random) {
  return text.replace(/^(define .*\{\n)([\s\S]*?)\n\}$/gm, (_, header, body) => {
    const [entry, ...others] = body.split("\n\n");
    const shuffled = others.map((block) => [random.word(), block]).sort(([a], [b]) => a - b);
    return `${header}${[entry, ...shuffled.map(([, block]) => block)].join("\n\n")}\n}`;
  });
}

const STEMS = ["irlens.", "llvm.dbg.", "define.", "-", "$", "x"];

for (const [name, text] of modules) {
  const facts = factsOf(text);

  test(`shuffling the blocks of ${name}`, () => {
    for (const seed of seeds(0, 3)) assert.deepEqual(factsOf(shuffleBlocks(text, new Random(seed))), facts);
  });

  test(`renaming the values of ${name}`, () => {
    const random = new Random(1);
    const types = new Set(text.match(/^%\S+(?= = type)/gm));
    const names = new Map();
    const renamed = (old) => names.get(old) ?? names.set(old, `${random.pick(STEMS)}${names.size}z`).get(old);
    const changed = text
      .replace(/%([\w.$-]+)/g, (whole, old) => (types.has(whole) ? whole : `%${renamed(old)}`))
      .replace(/^([\w.$-]+):/gm, (_, old) => `${renamed(old)}:`);
    const oldNames = new Map([...names].map(([old, fresh]) => [`%${fresh}`, `%${old}`]));
    assert.deepEqual(
      factsOf(changed, (json) => json.replace(/%[\w.$-]+?\dz|%\dz/g, (fresh) => oldNames.get(fresh))),
      facts,
    );
  });

  test(`breaking the lines of ${name} anywhere`, () => {
    const random = new Random(2);
    const broken = text.replace(/"[^"]*"|;.*| /g, (part) => (part === " " && random.chance(0.4) ? "\n" : part));
    assert.deepEqual(factsOf(broken), facts);
  });

  test(`adding debug info to ${name}`, () => {
    const withRecords = opt(text, "-passes=debugify");
    const withCalls = withRecords.replace(
      /#dbg_value\((.*), (!\d+), (!DIExpression\(\)), (!\d+)\)/g,
      "tail call void @llvm.dbg.value(metadata $1, metadata $2, metadata $3) nounwind, !dbg $4",
    );
    assert.notEqual(withCalls, withRecords);
    for (const changed of [withRecords, withCalls]) assert.deepEqual(factsOf(changed), facts);
  });
}
