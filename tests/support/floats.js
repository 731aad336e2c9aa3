// IR types by their text, and floats by their bits.
const view = new DataView(new ArrayBuffer(8));
const WIDTHS = { half: 16, float: 32, double: 64 };

export const lanesOf = (type) => Number(/^<(\d+)/.exec(type)?.[1] ?? 0);
export const scalarOf = (type) => /(\w+)>?$/.exec(type)[1];
export const isFloat = (type) => scalarOf(type) in WIDTHS;
export const widthOf = (type) => WIDTHS[scalarOf(type)] ?? Number(scalarOf(type).slice(1));
export const shapedLike = (type, scalar) => (lanesOf(type) ? `<${lanesOf(type)} x ${scalar}>` : scalar);
export const suffixOf = (type) =>
  `${lanesOf(type) ? `v${lanesOf(type)}` : ""}${isFloat(type) ? "f" : "i"}${widthOf(type)}`;

export function bitsOf(type, number) {
  view[`setFloat${widthOf(type)}`](0, number);
  return view.getBigUint64(0) >> BigInt(64 - widthOf(type));
}

export function numberOf(type, bits) {
  view.setBigUint64(0, BigInt.asUintN(64, bits << BigInt(64 - widthOf(type))));
  return view[`getFloat${widthOf(type)}`](0);
}

/** The nearest value of the type, as IR writes it. */
export function floatLiteral(type, number) {
  const hex = (bits, digits) => bits.toString(16).toUpperCase().padStart(digits, "0");
  if (scalarOf(type) === "half") return `0xH${hex(bitsOf(type, number), 4)}`;
  return `0x${hex(bitsOf("double", numberOf(type, bitsOf(type, number))), 16)}`;
}

export function edgesOf(type) {
  const infinity = bitsOf(type, Infinity);
  const leastNormal = infinity & -infinity;
  return [0n, 1n, leastNormal - 1n, leastNormal, infinity - 1n, infinity].map((bits) => numberOf(type, bits));
}
