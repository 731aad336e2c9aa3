// Times verdicts beside Alive2, if `alive-tv` is on the PATH, and a pipeline's result in the page.
import { readFileSync } from "node:fs";
import { addressOf, userOf } from "../tests/browser/user.js";
import { compiled } from "../tests/support/compiled.js";
import { irFilesIn, NATIVE, run, spawn } from "../tests/support/irlens.js";
import { beside, ms, percentile, timed } from "./timing.js";

const PIPELINE = "sroa,instcombine,simplifycfg,loop-rotate,licm,indvars,instcombine,simplifycfg";
const MODULE_LINES = 200;
const EDITS = 30;

const geometricMean = (times) => Math.exp(times.reduce((sum, time) => sum + Math.log(time), 0) / times.length);

async function verdictInPage(browser, url, text) {
  const page = await browser.newPage({ serviceWorkers: "block" });
  await page.addInitScript(() =>
    new MutationObserver(() => {
      if (document.querySelector(".notes")) window.firstFacts ??= performance.now();
      if (document.querySelector(".chip:is(.correct, .wrong, .unknown)")) window.firstVerdict ??= performance.now();
    }).observe(document, { childList: true, subtree: true }),
  );
  await userOf(page, url).visit(addressOf(text));
  await page.waitForFunction(() => window.firstVerdict);
  const time = await page.evaluate(() => firstVerdict - (window.firstFacts ?? firstVerdict));
  await page.close();
  return time;
}

export async function verdictsLine(browser, url, files = irFilesIn("tests/cases/rewrites")) {
  const hasPeer = !spawn("alive-tv", ["--version"]).error;
  const [ours, peers, inPage] = [[], [], []];
  for (const file of files) {
    ours.push(await timed(() => spawn(NATIVE, ["--verify", file])));
    if (hasPeer) peers.push(await timed(() => spawn("alive-tv", ["--disable-undef-input", file])));
    inPage.push(await verdictInPage(browser, url, readFileSync(file, "utf8")));
  }
  const command = hasPeer ? beside(geometricMean(ours), geometricMean(peers)) : `${ms(geometricMean(ours))} / absent`;
  return `\`--verify\` / \`alive-tv\`, geometric mean of ${files.length} pairs: ${command}; in the page, nine in ten within ${ms(percentile(inPage, 0.9))} of the first facts`;
}

/** As many of the first functions of some unoptimised code as fill the lines. */
function smallModule() {
  const input = compiled("hazards.c", "x86_64-linux-gnu", ["-O0"]);
  const chosen = [];
  for (const [, name] of input.matchAll(/^define (?!internal).*?@(\w+)/gm)) {
    chosen.push(`--func=${name}`);
    const text = run("llvm-extract-22", ["-S", ...chosen], { input });
    if (text.split("\n").length >= MODULE_LINES) return text;
  }
  return input;
}

export async function pipelineLine(browser, url) {
  const text = smallModule();
  const user = userOf(await browser.newPage({ viewport: { width: 1400, height: 900 }, serviceWorkers: "block" }), url);
  await user.visit(addressOf(text));
  await user.tab("Compare");
  await user.fill("Run LLVM's passes", PIPELINE);
  await user.sees(user.page.locator("#result"), "define");
  await user.page.evaluate(() => {
    window.waits = [];
    addEventListener("keydown", () => Object.assign(window, { pressed: performance.now() }), true);
    new MutationObserver(() => {
      const { pressed } = window;
      window.pressed = undefined;
      if (pressed) requestAnimationFrame(() => setTimeout(() => waits.push(performance.now() - pressed)));
    }).observe(document.querySelector("#result"), { childList: true, characterData: true, subtree: true });
  });
  // Each key renames the first function, which changes the result.
  await user.point("define", /^define.*?@/m.exec(text)[0].length);
  for (let left = EDITS; left > 0; left--) {
    await user.page.waitForTimeout(200);
    await user.page.keyboard.press("x");
  }
  const waits = await user.page.evaluate(() => window.waits);
  await user.page.close();
  const peer = await timed(() =>
    spawn("opt-22", ["-S", `-passes=${PIPELINE}`], { input: text.replaceAll("optnone", "") }),
  );
  return `Keystroke to painted result of 8 passes on ${text.split("\n").length} lines, 95th percentile / \`opt\`: ${beside(percentile(waits, 0.95), peer)}; median ${ms(percentile(waits, 0.5))}`;
}
