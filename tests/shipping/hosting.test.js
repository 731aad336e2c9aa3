import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { serveSite } from "../browser/site.js";
import { launch, userOf } from "../browser/user.js";
import { firstDownload, passesDownload } from "../support/download.js";
import { ROOT, run, scratch } from "../support/irlens.js";

const assets = readdirSync(join(ROOT, "web/dist/assets"));

test("nginx serves the site, compressed, cached and fit to embed", async (t) => {
  const spare = await serveSite();
  spare.stop();
  const { origin, host } = new URL(spare.url);
  const prefix = join(scratch, "nginx");
  mkdirSync(prefix);
  run(join(ROOT, "deploy/pack-site"), [join(prefix, "site")]);
  const configuration = readFileSync(join(ROOT, "deploy/nginx.conf"), "utf8");
  writeFileSync(
    join(prefix, "nginx.conf"),
    configuration.replace("listen 8080", `listen ${host}`).replaceAll("/tmp/", `${prefix}/`),
  );
  chmodSync(scratch, 0o755);
  chmodSync(prefix, 0o777);
  const unprivileged = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : {};
  const nginx = spawn("/usr/sbin/nginx", ["-p", prefix, "-c", "nginx.conf", "-g", "daemon off;"], {
    stdio: "inherit",
    ...unprivileged,
  });
  t.after(() => nginx.kill() && once(nginx, "exit"));
  while (!(await fetch(origin).catch(() => false))) {
    assert.equal(nginx.exitCode, null);
    await setTimeout(50);
  }

  const headersOf = async (path, names) => {
    const response = await fetch(`${origin}/${path}`);
    await response.arrayBuffer();
    return names.map((name) => response.headers.get(name));
  };
  const wasm = `assets/${assets.find((name) => /lean.*wasm$/.test(name))}`;
  assert.deepEqual(await headersOf(wasm, ["content-type", "content-encoding", "cache-control"]), [
    "application/wasm",
    "gzip",
    "public, max-age=31536000, immutable",
  ]);
  const [caching, policy] = await headersOf("", ["cache-control", "content-security-policy"]);
  assert.equal(caching, "no-cache");
  assert.ok(readFileSync(join(ROOT, "web/index.html"), "utf8").includes(policy.replace("; frame-ancestors *", "")));

  const browser = await launch();
  t.after(() => browser.close());
  const course = await serveSite(
    () => `<iframe src="${origin}/?embed#lesson=overflow" width="900" height="500"></iframe>`,
  );
  const user = userOf(await browser.newPage(), course.url);
  await user.page.goto(course.url);
  await user.sees(user.page.frameLocator("iframe").locator('[data-irlens="classes"]'), "65024");
});

test("what loads before the first facts is at most 1.3 MB with brotli", (t) => {
  const size = firstDownload();
  t.diagnostic(`${size} bytes`);
  assert.ok(size <= 1_300_000);
});

test("the passes are at most 3 MB with brotli", (t) => {
  const size = passesDownload();
  t.diagnostic(`${size} bytes`);
  assert.ok(size <= 3_000_000);
});

test("the site carries the notices of what it bundles", () => {
  assert.match(readFileSync(join(ROOT, "web/dist/licenses.txt"), "utf8"), /musl.*zlib.*LLVM Exceptions.*Emscripten/s);
  const page = readFileSync(join(ROOT, "web/dist/licenses.txt"), "utf8");
  for (const name of Object.keys(JSON.parse(readFileSync(join(ROOT, "web/package.json"), "utf8")).dependencies))
    assert.ok(page.includes(name), name);
});
