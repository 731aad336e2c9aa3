// What goes wrong is said plainly, and takes nothing else with it.
import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { functionOf, irlens, run } from "../support/irlens.js";
import { SHAPES } from "../support/shapes.js";
import { squareNamed } from "./site.js";
import { addressOf, pageTest, settled } from "./user.js";

const SQUARE = squareNamed("f");

pageTest("notes stay in the list when their function is out of view", async (user) => {
  const oddCall = functionOf("%r = call float @_Z3sinf(float %x, float %x)");
  await user.visit();
  await user.paste(`${SHAPES.functions(300)}\n${oddCall}${SHAPES.functions(300).replaceAll("@f", "@g")}`);
  await user.tab("Problems");
  await user.sees(user.panel, /line 1202.*the call is left alone/s);
  await user.press("line 1202");
  await user.line("_Z3sinf").waitFor();
  await user.page.locator(".cm-content").press("Control+Home");
  await user.note("@f1(", "classes").waitFor();
  assert.equal(await user.panel.getByText("left alone").count(), 1);
});

pageTest("a file that holds no IR gets the command's message, and the text stays", async (user) => {
  const bitcode = run("llvm-as-22", [], { input: Buffer.from(SQUARE), encoding: "buffer" });
  const object = run("clang-22", ["-c", "-x", "c", "-", "-o", "-"], {
    input: Buffer.from("int x;"),
    encoding: "buffer",
  });
  const files = { "cut.bc": bitcode.subarray(0, 200), "kernel.o": object, "kernel.ll.gz": gzipSync(SQUARE) };
  await user.visit(addressOf(SQUARE));
  for (const [name, buffer] of Object.entries(files)) {
    const [, message] = /error: (.*)/.exec(irlens(buffer).stderr);
    await user.page.locator("#file").setInputFiles({ name, mimeType: "application/octet-stream", buffer });
    await user.sees(user.page.getByRole("alert"), `${name} could not be opened: ${message}`);
  }
  await user.sees(user.note("%r =", "classes"), ">= 0");
  assert.equal(await user.text(), SQUARE);
});

pageTest("a file that crashes the engine takes no facts away", async (user) => {
  await user.visit(addressOf(SQUARE));
  await user.page.workers()[0].evaluate(() => {
    const { set } = Uint8Array.prototype;
    Uint8Array.prototype.set = function trapOnBitcode(source, offset) {
      if (source[0] === "B".charCodeAt(0) && source[2] === 0xc0) throw new WebAssembly.RuntimeError("unreachable");
      set.call(this, source, offset);
    };
  });
  const buffer = Buffer.from("BC\xC0\xDE", "latin1");
  await user.page.locator("#file").setInputFiles({ name: "bad.bc", mimeType: "application/octet-stream", buffer });
  await user.sees(user.page.getByRole("alert"), "bad.bc could not be opened: the engine stopped");
  assert.equal(await user.page.getByRole("alert").count(), 1);
  await user.point("%r =");
  await user.sees(user.panel, "is the square of");
  await user.sees(user.note("%r =", "classes"), ">= 0");
});

pageTest("offline, the parts that load later say so, the facts stay, and they can be tried again", async (user) => {
  const context = user.page.context();
  await user.visit(addressOf(SQUARE));
  await user.point("%r =");
  const laterParts = /engine-llvm.*wasm|layout-worker/;
  await context.route(laterParts, (route) => route.abort());
  await user.press("Compare with LLVM");
  await user.sees(user.page.getByRole("alert"), "LLVM's own analyses could not be loaded");
  await user.point("%r =", "  %r = fmul".length);
  await user.page.keyboard.insertText(" nnan");
  await user.sees(user.note("%r =", "classes"), "not NaN");
  await settled(user.page);
  await user.tab("Graph");
  await user.sees(user.panel.getByRole("alert"), "could not be loaded");
  assert.doesNotMatch(await user.page.locator("body").textContent(), /Aborted/);

  await context.unroute(laterParts);
  await user.panel.getByRole("button", { name: "Try again" }).click();
  await user.page.locator(".block").waitFor();
  await user.press("Try again");
  await user.tab("Inspector");
  await user.sees(user.panel, "computeKnownFPClass");
  assert.equal(await user.page.getByRole("alert").count(), 0);
});

pageTest("an engine that cannot be fetched says so, and the text can still be edited", async (user) => {
  await user.page.context().route(/engine-lean.*wasm/, (route) => route.abort());
  await user.page.goto(user.url);
  await user.sees(user.page.getByRole("alert"), "The engine could not be loaded");
  await user.page.keyboard.type("; still here\n");
  await user.line("; still here").waitFor();
  await user.page.context().unroute(/engine-lean.*wasm/);
  await user.page.keyboard.type(" ");
  await user.page.locator("[data-irlens]").first().waitFor();
});

pageTest("a failed save is reported until one succeeds, and that one is whole", async (user) => {
  await user.visit();
  await user.paste(SQUARE);
  await user.page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    window.mend = () => Object.assign(IDBObjectStore.prototype, { put });
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("The disk is full.", "QuotaExceededError");
    };
  });
  await user.page.keyboard.type("; one");
  await user.sees(user.page.getByRole("alert"), "could not be saved");
  await user.page.evaluate("mend()");
  await user.page.keyboard.type(" two");
  await user.page.getByRole("alert").waitFor({ state: "detached" });
  await user.page.reload();
  await user.line("; one two").waitFor();
});

pageTest("the page works where all storage is denied", async (user) => {
  await user.page.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage", "indexedDB"])
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Access is denied.", "SecurityError");
        },
      });
  });
  await user.visit();
  await user.paste(SQUARE);
  await user.sees(user.note("%r =", "classes"), ">= 0");
  await user.sees(user.page.getByRole("alert"), "could not be saved");
  await user.press("Options");
  await user.page.getByLabel("Theme").selectOption("dark");
  await user.page.locator('html[style*="dark"]').waitFor();
  await user.page.keyboard.press("Escape");
  const [warning] = await Promise.all([user.page.waitForEvent("dialog"), user.page.close({ runBeforeUnload: true })]);
  assert.equal(warning.type(), "beforeunload");
  await warning.accept();
});

/** Makes the engine fail on its next report, once the inspector has no question under way. */
async function sabotage(user, failure) {
  await user.point("ret float");
  await user.sees(user.panel, /returned value.*Assume %x/s);
  await user.page.workers()[0].evaluate(`JSON.parse = () => { ${failure} }; 0`);
}

pageTest("a trap in the engine keeps the text, and the next edit restarts it", async (user) => {
  await user.visit(addressOf(SQUARE));
  await sabotage(user, 'throw new WebAssembly.RuntimeError("unreachable");');
  await user.page.keyboard.type(" ");
  await user.sees(user.page.getByRole("alert"), "The engine stopped (unreachable)");
  assert.equal(await user.page.locator("[data-irlens]").count(), 0);
  await user.page.keyboard.press("Backspace");
  await user.sees(user.note("%r = fmul", "classes"), ">= 0");
  assert.equal(await user.text(), SQUARE);
});

pageTest("an engine that hangs is replaced", async (user) => {
  await user.page.clock.install();
  await user.visit(addressOf(SQUARE));
  await sabotage(user, "for (;;);");
  await user.page.keyboard.type(" ");
  await user.page.clock.fastForward(31_000);
  await user.sees(user.page.getByRole("alert"), "no answer for 30 seconds");
  await user.press("Restart now");
  await settled(user.page);
  await user.sees(user.note("%r = fmul", "classes"), ">= 0");
});
