export async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

export const percentile = (samples, share) =>
  samples.toSorted((a, b) => a - b)[Math.floor((samples.length - 1) * share)];

/** Enough runs to fill about a second, but at least five. */
const runsFor = (milliseconds) => Math.min(Math.max(Math.round(1000 / milliseconds), 5), 21) | 1;

/** The median of each measure, which returns milliseconds. They take turns, so that a busy spell slows all alike. */
export async function medians(...measures) {
  const samples = measures.map(() => []);
  const round = async () => {
    for (const [index, measure] of measures.entries()) samples[index].push(await measure());
  };
  for (let left = runsFor(await timed(round)) - 1; left > 0; left--) await round();
  return samples.map((own) => percentile(own, 0.5));
}

export const median = async (measure) => (await medians(measure))[0];
export const inTurns = async (ours, peer) => beside(...(await medians(ours, peer)));

export const ms = (time) => (time < 10 ? time.toFixed(1) : time.toFixed(0));

export function beside(ours, peer) {
  if (Number.isNaN(peer)) return `${ms(ours)} / crashes`;
  const ratio = peer / ours;
  return `${ms(ours)} / ${ms(peer)} = **${ratio.toFixed(ratio < 10 ? 2 : 0)}x**`;
}
