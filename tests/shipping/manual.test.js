// Each `console` block of the manual is run, and must print what it shows.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { NATIVE, ROOT, run } from "../support/irlens.js";

const pages = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const env = { ...process.env, PATH: `${dirname(NATIVE)}:${process.env.PATH}` };

for (const page of pages) {
  const text = readFileSync(join(ROOT, page), "utf8");
  for (const [, command, output] of text.matchAll(/^```console\n\$ (.*)\n([\s\S]*?)^```$/gm))
    test(`${page}: ${command}`, () => assert.equal(run("bash", ["-c", command], { cwd: ROOT, env }), output));
  test(`${page} links to files that exist`, () => {
    const targets = [...text.matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) => target);
    assert.deepEqual(
      targets.filter((target) => !existsSync(join(ROOT, dirname(page), target))),
      [],
    );
  });
}

test("the manual lists every option of the command", () => {
  const manual = readFileSync(join(ROOT, "docs/cli.md"), "utf8");
  assert.deepEqual(
    run(NATIVE, ["--help"])
      .match(/--[a-z-]+/g)
      .filter((option) => !manual.includes(option)),
    [],
  );
});
