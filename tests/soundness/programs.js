// Generates whole programs, each from a seed.
import { edgesOf, floatLiteral, isFloat, lanesOf, scalarOf, widthOf } from "../support/floats.js";
import { Random } from "../support/random.js";
import { Builder, constant, typed } from "./builder.js";
import { branch, callStep, loop, switchStep } from "./control.js";
import * as steps from "./steps.js";

export const SMALL_NUMBERS = [0, 0.25, 0.5, 1, 1, 2, 2, 3, 4, 10, 0.1, 1.5, 100];

class Generator extends Builder {
  depth = 0;
  slots = [];
  callees = [];

  /** A rich program uses everything; the others keep to `half` and plain steps. */
  constructor(name, program, { isRich, isFlushing }) {
    super(name, program);
    Object.assign(this, { random: program.random, declarations: program.declarations, isRich, isFlushing });
  }

  floatType = () => this.random.pick(this.isFlushing ? ["float", "double"] : ["half", "float", "float", "double"]);
  integerType = () => this.random.pick(["i8", "i16", "i32", "i32", "i32", "i64"]);
  flags = () => (this.isRich && this.random.chance(0.12) ? this.random.pick(["nnan", "ninf", "nnan ninf", "nsz"]) : "");

  literal(type, number) {
    const text = isFloat(type) ? floatLiteral(type, number) : String(BigInt.asIntN(widthOf(type), BigInt(number)));
    return constant(type, lanesOf(type) ? `splat (${scalarOf(type)} ${text})` : text);
  }

  constant(type) {
    const { random } = this;
    if (lanesOf(type))
      return constant(
        type,
        `<${Array.from({ length: lanesOf(type) }, () => typed(this.constant(scalarOf(type)))).join(", ")}>`,
      );
    if (!isFloat(type)) {
      const power = 1n << BigInt(random.between(0, widthOf(type) - 1));
      return this.literal(
        type,
        random.pick([0, 1, -1, random.between(-130, 130), power, power - 1n, -power, random.word64()]),
      );
    }
    const unusual = () =>
      random.pick([...edgesOf(type), NaN, 2 ** random.between(-140, 140), Math.PI / 2, random.fraction() * 200]);
    return this.literal(
      type,
      (this.isRich && random.chance(0.3) ? unusual() : random.pick(SMALL_NUMBERS)) * (random.chance(0.25) ? -1 : 1),
    );
  }

  recent(fits) {
    const candidates = this.scope.filter((value) => fits(value.type));
    return this.random.chance(0.65) ? candidates.at(-1) : this.random.pick(candidates.slice(-6));
  }

  float = () => this.recent((type) => (this.isRich ? isFloat(type) : type === "half"));
  scalarFloat = () => this.recent((type) => !lanesOf(type) && (this.isRich ? isFloat(type) : type === "half"));

  /** A value that is no constant, converted from another type if need be. */
  valueOf(type) {
    const found = this.recent((other) => other === type);
    if (found) return found;
    if (lanesOf(type)) {
      const lane = this.valueOf(scalarOf(type));
      return this.emit(type, `insertelement ${typed(this.constant(type))}, ${typed(lane)}, i32 0`, [lane]);
    }
    const x = this.scalarFloat();
    if (!isFloat(type)) return this.emit(type, `call ${type} @llvm.fptosi.sat(${typed(x)})`, [x]);
    return this.emit(type, `${widthOf(type) > widthOf(x.type) ? "fpext" : "fptrunc"} ${typed(x)} to ${type}`, [x]);
  }

  operand = (type, constantShare = 0.5) =>
    this.random.chance(constantShare) ? this.constant(type) : this.valueOf(type);

  pair(value) {
    const other = this.operand(value.type);
    return this.random.chance(0.25) ? [other, value] : [value, other];
  }

  /** An index that is never poison. */
  below(limit) {
    const frozen = this.emit("i32", `freeze ${typed(this.valueOf("i32"))}`, []);
    return this.emit("i32", `urem ${typed(frozen)}, ${limit}`, []);
  }

  steps(count) {
    this.depth++;
    const nests = this.depth < (this.isRich ? 3 : 2) ? 1 : 0;
    const plain = [
      [35, steps.arithmetic],
      [35, steps.intrinsic],
      [10, steps.choice],
      [6 * nests, branch],
      [4 * nests, loop],
      [10, steps.conversion],
    ];
    const rich = [
      [10, steps.choice],
      [10 * nests, branch],
      [8 * nests, loop],
      [3 * nests, switchStep],
      [10, steps.conversion],
      [14, steps.bitManipulation],
      [16, steps.related],
      [5, steps.integerArithmetic],
      [10, steps.vectorStep],
      [4, steps.tableLookup],
      [2, steps.assumption],
      [this.isFlushing ? 0 : 8, steps.libraryCall],
      [this.slots.length ? 20 : 0, steps.slotAccess],
      [this.arrays ? 30 : 0, steps.arrayAccess],
      [this.callees.length ? 12 : 0, callStep],
    ];
    for (let left = count; left > 0; left--) this.random.weighted(this.isRich ? [...plain, ...rich] : plain)(this);
    this.depth--;
  }

  addArrays() {
    const type = this.floatType();
    this.arrays = { type, names: ["%left", "%right"], filler: `${this.name}.fill` };
    const stores = ["%p", "%q"].map((pointer) => `  store ${typed(this.constant(type))}, ptr ${pointer}\n`);
    this.declarations.add(`define void @${this.arrays.filler}(ptr %p, ptr %q) {\n${stores.join("")}  ret void\n}`);
    for (const name of this.arrays.names) {
      this.line(`${name} = alloca [3 x ${type}]`);
      for (const index of [0, 1, 2]) {
        this.line(`${name}${index} = getelementptr ${type}, ptr ${name}, i32 ${index}`);
        this.line(`store ${typed(this.constant(type))}, ptr ${name}${index}`);
      }
    }
  }

  addSlot() {
    const slot = {
      type: this.floatType(),
      name: this.fresh("%slot"),
      poison: this.aside("alloca i1"),
      escapes: this.random.chance(0.3),
    };
    this.line(`${slot.name} = alloca ${slot.type}`);
    this.line(`store ${typed(this.constant(slot.type))}, ptr ${slot.name}`);
    this.twin.push(`  store i1 false, ptr ${slot.poison}`);
    this.slots.push(slot);
  }
}

function addFunction(program, name, style, { callees = [], linkage = "" } = {}) {
  const g = new Generator(name, program, style);
  const { random } = g;
  const others = () =>
    Array.from({ length: random.between(0, 2) }, () => random.pick([g.floatType, g.floatType, g.integerType])());
  const parameters = g.isRich ? [g.floatType(), ...others()] : ["half"];
  g.callees = callees;
  g.label("entry");
  const written = parameters.map((type, index) => {
    const value = constant(type, `%a${index}`);
    const [attribute, mask] =
      g.isRich && isFloat(type) && random.chance(0.3)
        ? random.pick([
            ["nan", 0x3],
            ["nan inf", 0x207],
            ["ninf nnorm nsub nzero", 0x3c],
            ["zero sub", 0xf0],
          ])
        : [];
    if (mask) value.poison = g.hasClass(value, mask);
    g.observe(value);
    return `${type} ${random.chance(0.7) && !mask ? "noundef " : ""}${mask ? `nofpclass(${attribute}) ` : ""}${value.text}`;
  });
  for (let left = g.isRich && random.chance(0.3) ? random.between(1, 2) : 0; left > 0; left--) g.addSlot();
  if (g.isRich && random.chance(0.25)) g.addArrays();
  g.steps(linkage ? random.between(1, 5) : random.between(4, 12));
  const result = g.scalarFloat();
  if (linkage) g.undefinedIf(result.poison);
  g.line(`ret ${typed(result)}`);
  const header = (list) =>
    `define ${linkage}${result.type} @${name}(${list.join(", ")})${g.isFlushing ? ' "denormal-fp-math"="preserve-sign,preserve-sign"' : ""} {`;
  program.plain.push(header(written), ...g.plain, "}");
  program.twin.push(header(parameters.map((type, index) => `${type} %a${index}`)), ...g.twin, "}");
  return { name, parameters, result: result.type };
}

function newProgram(seed, addFunctions, watchesClaims = false) {
  const program = {
    seed,
    watchesClaims,
    random: new Random(seed),
    observed: [],
    plain: [],
    twin: [],
    declarations: new Set(),
  };
  return Object.assign(program, addFunctions(program, `p${seed}`));
}

function addRichFunctions(program, name) {
  const style = { isRich: true, isFlushing: program.random.chance(0.15) };
  const callees = [];
  for (let left = program.random.pick([0, 0, 1, 2]); left > 0; left--)
    callees.push(
      addFunction(program, `${name}.callee${left}`, style, {
        callees: [...callees],
        linkage: program.random.pick(["internal ", "dso_local "]),
      }),
    );
  return { ...style, entry: addFunction(program, name, style, { callees }) };
}

export const richProgram = (seed) => newProgram(seed, addRichFunctions);
export const watchedProgram = (seed) => newProgram(seed, addRichFunctions, true);

export const halfProgram = (seed) => newProgram(seed, (program, name) => ({ entry: addFunction(program, name, {}) }));

export function moduleOf(programs, form) {
  const declarations = new Set(programs.flatMap((program) => [...program.declarations]));
  return [
    "declare void @flip_sign(ptr, i32)",
    ...declarations,
    ...programs.flatMap((program) => program[form]),
    "",
  ].join("\n");
}
