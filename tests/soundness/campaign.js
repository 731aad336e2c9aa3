// A long run of the soundness test: node tests/soundness/campaign.js FIRST_SEED COUNT
// With a count of 1 it also prints the program.
import { compile, contradictions, factsFor, sampledJob, seeds } from "./execute.js";
import { moduleOf, richProgram } from "./programs.js";

const BATCH = 500;
const [first, count] = process.argv.slice(2).map(Number);
let [values, failures] = [0, 0];
for (let done = 0; done < count; done += BATCH) {
  const programs = seeds(first + done, Math.min(BATCH, count - done)).map(richProgram);
  if (count === 1) console.log(moduleOf(programs, "plain"));
  const factOf = factsFor(programs);
  for (const sightings of compile(programs)(programs.map(sampledJob))) {
    const [found] = contradictions(sightings, factOf);
    values += sightings.length;
    failures += found ? 1 : 0;
    if (found) console.log(found);
  }
}
console.log(`${count} programs, ${values} values observed, ${failures} programs contradict irlens`);
process.exitCode = failures ? 1 : 0;
