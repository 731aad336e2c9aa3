// The tests that every browser runs: pasting, drafts and links.
import { draftTests } from "./drafts.js";
import { linkTests } from "./links.js";
import { pastingTests } from "./pasting.js";
import { testsIn } from "./tab.js";

export function runIn(browserName) {
  const test = testsIn(browserName);
  for (const define of [pastingTests, draftTests, linkTests]) define(test);
}
