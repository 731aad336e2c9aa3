import type { FpClass } from "irlens";

/** In the order of the number line, with NaN last. */
export const CLASSES: { name: FpClass; symbol: string; words: string; help: string }[] = [
  { name: "ninf", symbol: "−∞", words: "−infinity", help: "Negative infinity, as from an overflow or from -1/0." },
  { name: "nnorm", symbol: "−n", words: "negative normal", help: "An ordinary negative number, at full precision." },
  {
    name: "nsub",
    symbol: "−s",
    words: "negative subnormal",
    help: "A negative number so near zero that it has lost precision.",
  },
  { name: "nzero", symbol: "−0", words: "−0", help: "Negative zero. It equals +0, but 1/-0 is -infinity." },
  { name: "pzero", symbol: "+0", words: "+0", help: "Positive zero." },
  {
    name: "psub",
    symbol: "+s",
    words: "positive subnormal",
    help: "A positive number so near zero that it has lost precision.",
  },
  { name: "pnorm", symbol: "+n", words: "positive normal", help: "An ordinary positive number, at full precision." },
  { name: "pinf", symbol: "+∞", words: "+infinity", help: "Positive infinity, as from an overflow or from 1/0." },
  {
    name: "qnan",
    symbol: "q",
    words: "quiet NaN",
    help: "Not a number, as from 0/0. It spreads through arithmetic and equals nothing.",
  },
  {
    name: "snan",
    symbol: "s",
    words: "signalling NaN",
    help: "A NaN that arithmetic never makes, but may pass on from an input.",
  },
];

export const wordsFor = (classes: readonly FpClass[]) =>
  CLASSES.filter(({ name }) => classes.includes(name))
    .map(({ words }) => words)
    .join(", ");
