// The npm package and the C library, used from outside the checkout as docs/api.md shows.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { functionOf, ROOT, run, scratch, valueIn } from "../support/irlens.js";

const manual = readFileSync(join(ROOT, "docs/api.md"), "utf8");
const examplesIn = (language) =>
  [...manual.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code);

function newFolder(name) {
  const cwd = join(scratch, name);
  mkdirSync(cwd);
  return { cwd, save: (file, text) => writeFileSync(join(cwd, file), text) };
}

function assertInstalls(source) {
  const { cwd, save } = newFolder(source.startsWith("git") ? "from-git" : "from-tarball");
  save("package.json", '{ "type": "module" }');
  save("square.ll", functionOf("%r = fmul float %x, %x"));
  run("npm", ["install", "--offline", "--no-audit", "--allow-git=all", source], { cwd });
  assert.ok(
    !valueIn(JSON.parse(run("node_modules/.bin/irlens", ["--json", "square.ll"], { cwd })), "%r").classes.includes(
      "nnorm",
    ),
  );
  assert.ok(existsSync(join(cwd, "node_modules/irlens/wasm/dist/LICENSES.txt")));
  for (const example of examplesIn("js")) {
    save("example.ts", example);
    run(join(ROOT, "web/node_modules/.bin/tsc"), ["--strict", "--noEmit", "--module", "nodenext", "example.ts"], {
      cwd,
    });
    const promised = [...example.matchAll(/\/\/ prints (.*)/g)].map(([, line]) => `${line}\n`);
    assert.equal(run(process.execPath, ["example.ts"], { cwd }), promised.join(""));
  }
}

test("the npm package works from its tarball", () => {
  const name = run("npm", ["pack", "--silent", "--pack-destination", scratch], { cwd: ROOT }).trim().split("\n").at(-1);
  assertInstalls(join(scratch, name));
});

test("the npm package works from a git URL", () => {
  const { cwd } = newFolder("repository");
  run("bash", ["-c", `tar -c --exclude={./.git,./build,node_modules,dist} . | tar -xC ${cwd}`], { cwd: ROOT });
  run(
    "bash",
    ["-c", "git init -q && git add -A && git -c user.name=test -c user.email=test@example.org commit -qm test"],
    { cwd },
  );
  assertInstalls(`git+file://${cwd}`);
});

test("a C program builds against the installed library", () => {
  const prefix = join(scratch, "prefix");
  run("cmake", ["--install", join(ROOT, "build/native"), "--prefix", prefix]);
  const { cwd, save } = newFolder("consumer");
  save("main.c", examplesIn("c")[0]);
  save("CMakeLists.txt", examplesIn("cmake")[0]);
  run("cmake", ["-G", "Ninja", "-B", "build", `-DCMAKE_PREFIX_PATH=${prefix}`], { cwd });
  run("cmake", ["--build", "build"], { cwd });
  assert.equal(valueIn(JSON.parse(run(join(cwd, "build/example"), [])), "%r").line, 2);
  assert.match(run(join(prefix, "bin/irlens"), ["--version"]), /LLVM 22/);
});
