// Measures each file, and prints a table.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { serveSite } from "../tests/browser/site.js";
import { launch } from "../tests/browser/user.js";
import { firstDownload } from "../tests/support/download.js";
import { engineRows, verifyTime } from "./engine.js";
import { findingsLine } from "./findings.js";
import { pageRows } from "./page.js";
import { pipelineLine, verdictsLine } from "./rewrites.js";

/** After the opcode of the FP instruction in the middle of the file, and before its function's result type. */
function placesToType(text) {
  const lines = text.split("\n");
  const candidates = [...lines.keys()].filter((index) => /^ {2}%\S+ = f(?:mul|add) /.test(lines[index]));
  const index = candidates[candidates.length >> 1];
  const [start, value] = /^ {2}(\S+) = \w+/.exec(lines[index]);
  const header = lines.findLastIndex((line, other) => other < index && line.startsWith("define"));
  const [, beforeType, name] = /^(.*?) (?:<.*>|\{.*\}|\S+) @([^(]+)/.exec(lines[header]);
  return {
    subject: { function: name, value, line: index + 1 },
    body: { line: index + 1, column: start.length },
    header: { line: header + 1, column: beforeType.length },
  };
}

const [browser, site] = await Promise.all([launch(), serveSite()]);
const columns = [];
for (const file of process.argv.slice(2)) {
  console.error(`measuring ${basename(file)}`);
  const text = readFileSync(file, "utf8");
  const input = { file, text, ...placesToType(text) };
  columns.push({
    "": basename(file),
    Lines: text.split("\n").length.toLocaleString("en"),
    ...(await engineRows(input)),
    ...(await pageRows(browser, site.url, input, await verifyTime(input))),
  });
}
const lines = [];
for (const line of [findingsLine, verdictsLine, pipelineLine]) lines.push(await line(browser, site.url));
await browser.close();

const [head, ...rows] = Object.keys(columns[0]).map(
  (name) => `| ${[name, ...columns.map((column) => column[name])].join(" | ")} |`,
);
console.log([head, `|${"---|".repeat(columns.length + 1)}`, ...rows].join("\n"));
console.log(`\n${lines.join("\n\n")}`);
console.log(`\nDownload before the first facts: ${(firstDownload() / 1e6).toFixed(2)} MB with brotli`);
