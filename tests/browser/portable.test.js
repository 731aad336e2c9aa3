import { runIn } from "./portable/all.js";

runIn("Chromium");
