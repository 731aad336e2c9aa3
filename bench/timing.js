export async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

export const percentile = (samples, share) =>
  samples.toSorted((a, b) => a - b)[Math.floor((samples.length - 1) * share)];

/** The median of five runs, or of three slow ones. `measure` returns milliseconds. */
export async function median(measure) {
  const samples = [await measure()];
  while (samples.length < (samples[0] > 1000 ? 3 : 5)) samples.push(await measure());
  return percentile(samples, 0.5);
}

export const ms = (time) => (time < 10 ? time.toFixed(1) : time.toFixed(0));

export function beside(ours, peer) {
  if (Number.isNaN(peer)) return `${ms(ours)} / crashes`;
  const ratio = peer / ours;
  return `${ms(ours)} / ${ms(peer)} = **${ratio.toFixed(ratio < 10 ? 2 : 0)}x**`;
}
