// Generates formulas under fast-math flags. Only the result is observed, since a second use of any other value
// would keep LLVM from regrouping it. A twin without flags tells whether the original is poison.
import { floatLiteral } from "../support/floats.js";
import { Random } from "../support/random.js";

const FLAG_SETS = [
  "contract",
  "contract",
  "contract ninf",
  "reassoc nsz",
  "reassoc nsz",
  "reassoc",
  "arcp",
  "arcp ninf",
  "afn ninf",
  "reassoc nsz arcp contract afn",
  "fast",
  "fast",
];
const CONSTANTS = [1, 1, 1, 2, 0.5, 3, 0.1, 1 / 3, 1 / 255, 255, 10, 1e-3, 2 ** 24, 2 ** 33, 1e30, 1e-30];

class Formula {
  plain = [];
  twin = [];
  values = [];
  poison = "false";
  #count = 0;

  constructor(random) {
    this.random = random;
    this.scalar = random.pick(["float", "float", "double"]);
    this.isVector = random.chance(0.3);
    this.flags = random.pick(FLAG_SETS);
    // LLVM regroups through instructions that lack the flag.
    this.unflaggedShare = /^reassoc( nsz)?$/.test(this.flags) ? random.pick([0, 0.3]) : 0;
  }

  shaped = (scalar) => (this.isVector ? `<4 x ${scalar}>` : scalar);
  get type() {
    return this.shaped(this.scalar);
  }

  splat = (scalar, text) => (this.isVector ? `splat (${scalar} ${text})` : text);
  number = (number) => this.splat(this.scalar, floatLiteral(this.scalar, number));
  constant = () => this.number(this.random.pick(CONSTANTS) * (this.random.chance(0.25) ? -1 : 1));

  aside(text) {
    const name = `%t${this.#count++}`;
    this.twin.push(`  ${name} = ${text}`);
    return name;
  }

  exact(text) {
    const name = `%v${this.#count++}`;
    for (const lines of [this.plain, this.twin]) lines.push(`  ${name} = ${text}`);
    return name;
  }

  /** The flags go after the first word. */
  flagged(text, operands) {
    const flags = this.random.chance(this.unflaggedShare) ? "" : this.flags;
    const name = `%v${this.#count++}`;
    this.plain.push(`  ${name} = ${text.replace(" ", ` ${flags} `)}`);
    this.twin.push(`  ${name} = ${text}`);
    const mask = flags === "fast" ? 0x207 : flags.includes("ninf") ? 0x204 : 0;
    for (const value of mask ? [name, ...operands] : []) {
      const lanes = this.aside(`call ${this.shaped("i1")} @llvm.is.fpclass(${this.type} ${value}, i32 ${mask})`);
      const any = this.isVector ? this.aside(`call i1 @llvm.vector.reduce.or(<4 x i1> ${lanes})`) : lanes;
      this.poison = this.aside(`or i1 ${this.poison}, ${any}`);
    }
    return name;
  }

  /** One of two arguments. In a vector the lanes differ, or LLVM would compute one alone. */
  argument(scalar, names) {
    const first = this.random.between(0, 1);
    if (!this.isVector) return names[first];
    return [0, 1, 2, 3].reduce(
      (vector, lane) =>
        this.exact(`insertelement <4 x ${scalar}> ${vector}, ${scalar} ${names[(first + lane) % 2]}, i32 ${lane}`),
      "poison",
    );
  }

  compare = (value) =>
    this.exact(
      `fcmp ${this.random.pick(["olt", "ole", "ogt", "oge", "oeq"])} ${this.type} ${value}, ${this.random.chance(0.5) ? this.number(this.random.pick([0, 1])) : this.constant()}`,
    );
  choose = (test, a, b) => this.exact(`select ${this.shaped("i1")} ${test}, ${this.type} ${a}, ${this.type} ${b}`);

  leaf() {
    const { random } = this;
    if (this.values.length && random.chance(0.3)) return random.pick(this.values);
    if (random.chance(0.55))
      return this.exact(
        `${random.pick(["uitofp", "sitofp"])} ${this.shaped("i8")} ${this.argument("i8", ["%a2", "%a3"])} to ${this.type}`,
      );
    const x = this.argument(this.scalar, ["%a0", "%a1"]);
    if (random.chance(0.3)) return x;
    const [low, high] = random
      .pick([
        [0, 1],
        [-1, 1],
        [1, 2],
        [1e-20, 1e20],
        [0, 1e30],
        [1e30, 1e38],
        [0, 1e-30],
        [1e-42, 1e-39],
        [1e-42, 1],
      ])
      .map(this.number);
    const raised = this.choose(this.exact(`fcmp ogt ${this.type} ${x}, ${low}`), x, low);
    return this.choose(this.exact(`fcmp olt ${this.type} ${raised}, ${high}`), raised, high);
  }

  expression(depth) {
    const { random, type } = this;
    const operand = () => this.expression(depth - 1);
    const binary = (operation) => () => {
      const first = operand();
      const pair = [
        first,
        random.weighted([
          [5, this.constant],
          [5, operand],
          [1, () => first],
        ])(),
      ];
      const [a, b] = random.chance(0.4) ? pair.reverse() : pair;
      return this.flagged(`${operation} ${type} ${a}, ${b}`, [a, b]);
    };
    const call = (name, operands) =>
      this.flagged(`call ${type} @llvm.${name}(${operands.map((one) => `${type} ${one}`)})`, operands);
    const guarded = () => {
      const value = operand();
      return this.choose(this.compare(value), value, this.constant());
    };
    // As written, this is never negative.
    const margin = () => {
      const factor = random.fraction() * 3;
      const byte = this.exact(`uitofp ${this.shaped("i8")} ${this.argument("i8", ["%a2", "%a3"])} to ${type}`);
      const product = this.flagged(`fmul ${type} ${byte}, ${this.number(factor)}`, [byte]);
      const most = this.number(255 * (this.scalar === "float" ? Math.fround(factor) : factor));
      return this.flagged(`fsub ${type} ${most}, ${product}`, [product]);
    };
    const value = !depth
      ? this.leaf()
      : random.weighted([
          [5, binary("fadd")],
          [5, binary("fsub")],
          [8, binary("fmul")],
          [3, binary("fdiv")],
          [2, guarded],
          [1.5, margin],
          [2, () => call("sqrt", [operand()])],
          [1, () => this.exact(`fneg ${type} ${operand()}`)],
          [3, () => call(random.pick(["sqrt", "sqrt", "fabs", "exp", "log", "exp2", "log2"]), [operand()])],
          [0.5, () => call("pow", [operand(), this.number(random.pick([2, 3, -1, 0.5, -0.5, 2.5, 17]))])],
          [1, () => call(random.pick(["fma", "fmuladd"]), [operand(), this.constant(), operand()])],
          [1, () => this.leaf()],
        ])();
    this.values.push(value);
    return value;
  }
}

/** A program for execute.js. Its twin calls the function with flags, and is compiled beside it. */
export function formulaProgram(seed) {
  const formula = new Formula(new Random(seed));
  const { scalar, random } = formula;
  const root = formula.expression(random.between(1, 4));
  const result = formula.isVector ? formula.exact(`extractelement ${formula.type} ${root}, i32 1`) : root;
  const name = `p${seed}`;
  const parameters = [scalar, scalar, "i8", "i8"];
  const list = parameters.map((type, index) => `${type} %a${index}`).join(", ");
  const width = scalar === "float" ? 32 : 64;
  // The whole vector is stored, or LLVM would compute one lane alone.
  const sink = formula.isVector ? [`  store volatile ${formula.type} ${root}, ptr @formula_sink, align 1`] : [];
  const plain = [
    `define ${scalar} @${name}.formula(${list}) {`,
    ...formula.plain,
    ...sink,
    `  ret ${scalar} ${result}`,
    "}",
  ];
  const twin = [
    `declare ${scalar} @${name}.formula(${parameters})`,
    `define void @${name}(${list}) {`,
    ...formula.twin,
    `  %result = call ${scalar} @${name}.formula(${list})`,
    `  %bits = bitcast ${scalar} %result to i${width}`,
    `  %wide = ${width === 64 ? "bitcast" : "zext"} i${width} %bits to i64`,
    `  call void @observe(i32 0, i32 ${width}, i64 %wide, i1 zeroext ${formula.poison})`,
    "  ret void",
    "}",
  ];
  return {
    seed,
    plain,
    twin,
    flags: formula.flags,
    declarations: ["@formula_sink = weak global [32 x i8] zeroinitializer"],
    observed: [{ function: `${name}.formula`, name: "ret" }],
    entry: { name, parameters, result: "void" },
  };
}
