// Writes DXIL containers whose bitcode has typed pointers, which LLVM 22's own tools can no longer write.
const BLOCKS = { module: 8, constants: 11, metadata: 15, types: 17 };
const WIDTH = 4;

class Bits {
  bits = [];
  fixed(value, width) {
    for (let bit = 0; bit < width; bit++) this.bits.push((value >>> bit) & 1);
  }
  variable(value, width) {
    const limit = 2 ** (width - 1);
    for (; value >= limit; value = Math.floor(value / limit)) this.fixed((value % limit) + limit, width);
    this.fixed(value, width);
  }
  align() {
    while (this.bits.length % 32) this.bits.push(0);
  }
  /** An item is a record, `[code, ...operands]`, or a block, `{ id, items }`. */
  block({ id, items }, outerWidth) {
    const body = new Bits();
    for (const item of items) {
      if (item.items) {
        body.block(item, WIDTH);
        continue;
      }
      body.fixed(3, WIDTH);
      for (const number of [item[0], item.length - 1, ...item.slice(1)]) body.variable(number, 6);
    }
    body.fixed(0, WIDTH);
    body.align();
    this.fixed(1, outerWidth);
    this.variable(id, 8);
    this.variable(WIDTH, 4);
    this.align();
    this.fixed(body.bits.length / 32, 32);
    this.bits.push(...body.bits);
  }
  bytes() {
    const byteAt = (_, index) =>
      this.bits.slice(8 * index, 8 * index + 8).reduce((sum, bit, place) => sum + (bit << place), 0);
    return Buffer.from(Array.from({ length: this.bits.length / 8 }, byteAt));
  }
}

const codes = (text) => [...Buffer.from(text)];

/**
 * A module of named metadata alone. A node is an array, and holds nodes, strings, i32 numbers, null, and
 * `{ undef: type }`. A type is "float", "i32", `{ lanes, of }`, `{ pointer }` or `{ name, fields }`.
 */
export function bitcodeOf(namedNodes) {
  const [types, constants, metadata] = [[], [], []];
  const typeIds = new Map();
  function typeId(type) {
    if (!typeIds.has(type)) {
      const inner = (type.fields ?? [type.of ?? type.pointer].filter(Boolean)).map(typeId);
      if (type.name) types.push([19, ...codes(type.name)], [20, 0, ...inner]);
      else
        types.push(
          type.lanes ? [12, type.lanes, ...inner] : type.pointer ? [8, ...inner, 0] : type === "i32" ? [7, 32] : [3],
        );
      typeIds.set(type, typeIds.size);
    }
    return typeIds.get(type);
  }
  function metadataId(item) {
    if (Array.isArray(item))
      return metadata.push([3, ...item.map((operand) => (operand === null ? 0 : metadataId(operand) + 1))]) - 1;
    if (typeof item === "string") return metadata.push([1, ...codes(item)]) - 1;
    const type = typeId(item.undef ?? "i32");
    constants.push([1, type], item.undef ? [3] : [4, 2 * item]);
    return metadata.push([2, type, constants.length / 2 - 1]) - 1;
  }
  const names = Object.entries(namedNodes).flatMap(([name, node]) => [
    [4, ...codes(name)],
    [10, metadataId(node)],
  ]);
  const stream = new Bits();
  stream.fixed(0xdec04342, 32);
  const items = [
    [1, 1],
    { id: BLOCKS.types, items: [[1, typeIds.size], ...types] },
    [2, ...codes("dxil-ms-dx")],
    { id: BLOCKS.constants, items: constants },
    { id: BLOCKS.metadata, items: [...metadata, ...names] },
  ];
  stream.block({ id: BLOCKS.module, items }, 2);
  return stream.bytes();
}

const words = (...numbers) => Buffer.from(new Uint32Array(numbers).buffer);

/** `parts` has the bitcode of each, under a name such as DXIL or STAT. */
export function containerOf(parts) {
  const bodies = Object.entries(parts).map(([name, bitcode]) =>
    Buffer.concat([
      Buffer.from(name),
      words(bitcode.length + 24, 0x60, (bitcode.length + 24) / 4),
      Buffer.from("DXIL"),
      words(0x100, 16, bitcode.length),
      bitcode,
    ]),
  );
  const offsets = [32 + 4 * bodies.length];
  for (const body of bodies) offsets.push(offsets.at(-1) + body.length);
  const size = offsets.pop();
  return Buffer.concat([Buffer.from("DXBC"), Buffer.alloc(16), words(1, size, bodies.length, ...offsets), ...bodies]);
}
