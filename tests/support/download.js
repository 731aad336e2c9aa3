import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import { ROOT } from "./irlens.js";

/** The bytes, with brotli, of all that loads before the first facts. */
export function firstDownload() {
  const site = join(ROOT, "web/dist");
  const assets = readdirSync(join(site, "assets")).filter((name) => /^(?:index|worker|engine-lean)-/.test(name));
  assert.equal(assets.length, 5);
  const files = ["index.html", ...assets.map((name) => `assets/${name}`)];
  return files.reduce((sum, name) => sum + brotliCompressSync(readFileSync(join(site, name))).length, 0);
}

/** The same of what is fetched when passes are first asked for. */
export function passesDownload() {
  const assets = join(ROOT, "web/dist/assets");
  const files = readdirSync(assets).filter((name) => name.startsWith("passes-"));
  assert.equal(files.length, 2);
  // A quicker setting than a host's, so the size is an upper bound.
  const params = { [constants.BROTLI_PARAM_QUALITY]: 7 };
  return files.reduce((sum, name) => sum + brotliCompressSync(readFileSync(join(assets, name)), { params }).length, 0);
}
