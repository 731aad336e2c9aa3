// Times the check of each of some kernels beside clang, and in the page.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { addressOf, userOf } from "../tests/browser/user.js";
import { compiled } from "../tests/support/compiled.js";
import { NATIVE, ROOT, run, spawn } from "../tests/support/irlens.js";
import { beside, medians, ms, percentile, timed } from "./timing.js";

const SOURCES = ["hazards.c", "numerics.c"];
const HOST = "x86_64-linux-gnu";

/** Each function that others can call, as a source file of its own with the types and helpers above it. */
function kernelsIn(name) {
  const parts = readFileSync(join(ROOT, "tests/compiled/sources", name), "utf8").split("\n\n");
  const defined = [...compiled(name, HOST, ["-O0"]).matchAll(/^define (?!internal).*?@(\w+)/gm)].map(([, own]) => own);
  const isKernel = (part) => defined.some((own) => new RegExp(`^\\w.* \\*?${own}\\(`, "m").test(part));
  return parts.flatMap((part, index) =>
    isKernel(part) ? [[...parts.slice(0, index).filter((other) => !isKernel(other)), part].join("\n\n")] : [],
  );
}

async function timeInPage(browser, url, text) {
  const user = userOf(await browser.newPage(), url);
  await user.visit(addressOf(text));
  const time = await timed(async () => {
    await user.tab("Findings");
    await user.panel.getByRole("status").filter({ hasNotText: "Searching" }).waitFor({ state: "attached" });
  });
  await user.page.close();
  return time;
}

export async function findingsLine(browser, url) {
  const rows = [];
  for (const input of SOURCES.flatMap(kernelsIn)) {
    const clang = (...form) => run("clang-22", ["-w", "-O2", "-g", "-xc", ...form, "-", "-o", "-"], { input });
    const text = clang("-S", "-emit-llvm");
    const times = await medians(
      () => timed(() => spawn(NATIVE, ["--check", "-"], { input: text })),
      () => timed(() => clang("-S", "-emit-llvm")),
    );
    rows.push([...times, await timeInPage(browser, url, text)]);
  }
  const column = (index, share) =>
    percentile(
      rows.map((row) => row[index]),
      share,
    );
  return `\`--check\` / \`clang -O2\`, median of ${rows.length} kernels: ${beside(column(0, 0.5), column(1, 0.5))}; slowest in the page: ${ms(column(2, 1))}`;
}
