import { runIn } from "../browser/portable/all.js";

runIn("Firefox");
