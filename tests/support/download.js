import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { ROOT } from "./irlens.js";

/** The bytes, with brotli, of all that loads before the first facts. */
export function firstDownload() {
  const site = join(ROOT, "web/dist");
  const assets = readdirSync(join(site, "assets")).filter((name) => /^(?:index|worker|engine-lean)-/.test(name));
  assert.equal(assets.length, 5);
  const files = ["index.html", ...assets.map((name) => `assets/${name}`)];
  return files.reduce((sum, name) => sum + brotliCompressSync(readFileSync(join(site, name))).length, 0);
}
