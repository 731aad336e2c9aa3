// The straight-line steps of generated programs. Each takes the generator and adds one or a few instructions.
import { bitsOf, lanesOf, scalarOf, shapedLike, widthOf } from "../support/floats.js";
import { constant, typed } from "./builder.js";

const FP_PREDICATES = "oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno".split(" ");
const INT_PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge".split(" ");
const EXACT_UNARY = "fabs fabs sqrt sqrt floor ceil trunc round rint roundeven".split(" ");
const LIBM_UNARY = "sin cos tan exp exp2 exp10 log log2 log10 asin acos atan sinh cosh tanh".split(" ");
const EXACT_BINARY = "minnum maxnum minimum maximum minimumnum maximumnum copysign".split(" ");
const LIBM_ONLY = "cbrt expm1 log1p asinh acosh atanh erf erfc lgamma logb".split(" ");

const call = (g, name, operands, type = operands[0].type, options = { flags: g.flags() }) =>
  g.emit(type, `call FLAGS ${type} @${name}(${operands.map(typed).join(", ")})`, operands, options);

export function arithmetic(g, left = g.float()) {
  if (g.random.chance(0.06)) return g.emit(left.type, `fneg FLAGS ${typed(left)}`, [left], { flags: g.flags() });
  const operation = g.random.weighted([
    [6, "fadd"],
    [5, "fsub"],
    [7, "fmul"],
    [4, "fdiv"],
    [g.isFlushing ? 0 : 1, "frem"],
  ]);
  const [a, b] = g.pair(left);
  return g.emit(a.type, `${operation} FLAGS ${typed(a)}, ${b.text}`, [a, b], { flags: g.flags() });
}

export function intrinsic(g, x = g.float()) {
  const libm = g.isFlushing ? 0 : 1;
  return g.random.weighted([
    [8, () => call(g, `llvm.${g.isFlushing ? g.random.pick(["fabs", "sqrt"]) : g.random.pick(EXACT_UNARY)}`, [x])],
    [6 * libm, () => call(g, `llvm.${g.random.pick(LIBM_UNARY)}`, [x])],
    [5, () => call(g, `llvm.${g.isFlushing ? "copysign" : g.random.pick(EXACT_BINARY)}`, g.pair(x))],
    [
      2,
      () =>
        call(g, g.isFlushing || g.random.chance(0.5) ? "llvm.fmuladd" : "llvm.fma", [...g.pair(x), g.operand(x.type)]),
    ],
    [libm, () => call(g, g.random.pick(["llvm.pow", "llvm.pow", "llvm.atan2"]), g.pair(x))],
  ])();
}

export function libraryCall(g) {
  const x = g.valueOf(g.random.pick(["float", "double"]));
  const named = (name, operands) => {
    const symbol = name + (x.type === "float" ? "f" : "");
    g.declarations.add(`declare ${x.type} @${symbol}(${operands.map(() => x.type).join(", ")})`);
    // Passing poison to a function that takes it for a number is undefined.
    g.undefinedIf(g.either(operands.map((operand) => operand.poison)));
    return call(g, symbol, operands);
  };
  const exponent = () => (g.random.chance(0.5) ? constant("i32", g.random.between(-4, 5)) : g.valueOf("i32"));
  return g.random.pick([
    () => named(g.random.pick([...LIBM_ONLY, ...LIBM_UNARY.slice(0, 5)]), [x]),
    () => named(g.random.pick(["hypot", "fdim", "fmod", "remainder", "nextafter"]), g.pair(x)),
    () => call(g, "llvm.ldexp", [x, exponent()]),
    () => call(g, "llvm.powi", [x, exponent()]),
    () => {
      const [name, second] = g.random.pick([
        ["frexp", "i32"],
        ["modf", x.type],
        ["sincos", x.type],
      ]);
      const pair = `{ ${x.type}, ${second} }`;
      const whole = g.fresh("%pair");
      g.line(`${whole} = call ${pair} @llvm.${name}(${typed(x)})`);
      g.emit(x.type, `extractvalue ${pair} ${whole}, 0`, [x]);
      return g.emit(second, `extractvalue ${pair} ${whole}, 1`, [x]);
    },
  ])();
}

function integerCompare(g, x) {
  const [a, b] = g.pair(x);
  return g.emit(shapedLike(x.type, "i1"), `icmp ${g.random.pick(INT_PREDICATES)} ${typed(a)}, ${b.text}`, [a, b]);
}

export function condition(g, x = g.scalarFloat()) {
  const type = shapedLike(x.type, "i1");
  const compare = (left) => {
    const [a, b] = g.pair(left);
    return g.emit(type, `fcmp FLAGS ${g.random.pick(FP_PREDICATES)} ${typed(a)}, ${b.text}`, [a, b], {
      flags: g.flags(),
    });
  };
  const rich = g.isRich ? 1 : 0;
  return g.random.weighted([
    [6, () => compare(x)],
    [rich, () => compare(call(g, "llvm.fabs", [x]))],
    [
      g.isFlushing ? 0 : rich,
      () => call(g, "llvm.is.fpclass", [x, constant("i32", g.random.between(1, 1022))], type, {}),
    ],
    [2 * rich, () => integerCompare(g, g.random.chance(0.5) ? toBits(g, x) : integerArithmetic(g, toBits(g, x)))],
    [lanesOf(x.type) ? 0 : rich, () => integerCompare(g, g.valueOf(g.integerType()))],
    [
      2 * rich,
      () => {
        const [a, b] = [condition(g, x), condition(g, g.valueOf(x.type))];
        if (g.random.chance(0.3))
          return select(
            g,
            a,
            ...g.random.pick([
              [b, g.constant(type)],
              [g.constant(type), b],
            ]),
          );
        return g.emit(type, `${g.random.pick(["and", "or", "xor"])} ${typed(a)}, ${b.text}`, [a, b]);
      },
    ],
  ])();
}

function select(g, test, a, b) {
  // Clang would make a minimum of a compare and its select, and that instruction flushes where a select does not.
  const hidden = g.isFlushing ? g.hidden(test) : test;
  const poisonIf = () => [
    lanesOf(test.type)
      ? g.either([a.poison, b.poison])
      : g.aside(`select ${typed(test)}, i1 ${a.poison}, i1 ${b.poison}`),
  ];
  return g.emit(a.type, `select ${typed(test)}, ${typed(a)}, ${typed(b)}`, [test], {
    poisonIf,
    twin: `select ${typed(hidden)}, ${typed(a)}, ${typed(b)}`,
  });
}

export function choice(g, x = g.float()) {
  const test = condition(g, g.random.chance(0.7) ? x : g.scalarFloat());
  const chosen = g.isRich && g.random.chance(0.4) ? g.random.pick([arithmetic, intrinsic])(g, x) : x;
  return select(g, test, ...g.pair(chosen));
}

const cast = (g, operation, x, type, options) => g.emit(type, `${operation} ${typed(x)} to ${type}`, [x], options);
const toBits = (g, x) => cast(g, "bitcast", x, shapedLike(x.type, `i${widthOf(x.type)}`));

function resized(g, x, scalar) {
  if (scalarOf(x.type) === scalar) return x;
  const isWider = widthOf(scalar) > widthOf(x.type);
  const operation = /^i/.test(scalar)
    ? isWider
      ? g.random.pick(["zext", "sext"])
      : "trunc"
    : isWider
      ? "fpext"
      : "fptrunc";
  return cast(g, operation, x, shapedLike(x.type, scalar));
}

function toInteger(g, x, scalar) {
  const type = shapedLike(x.type, scalar);
  const isSigned = g.random.chance(0.6);
  const name = isSigned ? "fptosi" : "fptoui";
  if (g.random.chance(g.isRich ? 0.3 : 1)) return call(g, `llvm.${name}.sat`, [x], type, {});
  const poisonIf = () => {
    const wide = shapedLike(x.type, "double");
    const number = x.type === wide ? x.text : g.aside(`fpext ${typed(x)} to ${wide}`);
    const limit = 2 ** (widthOf(scalar) - Number(isSigned));
    return [
      ["uge", limit],
      ["ule", isSigned ? -limit - 1 : -1],
    ].map(([predicate, bound]) =>
      g.inAnyLane(type, g.aside(`fcmp ${predicate} ${wide} ${number}, ${g.literal(wide, bound).text}`)),
    );
  };
  return cast(g, name, x, type, { poisonIf });
}

const toFloat = (g, x, scalar) => cast(g, g.random.pick(["sitofp", "uitofp"]), x, shapedLike(x.type, scalar));

export function conversion(g, x = g.float()) {
  const own = scalarOf(x.type);
  if (!g.isRich)
    return g.random.chance(0.5)
      ? resized(g, arithmetic(g, resized(g, x, "float")), own)
      : toFloat(g, toInteger(g, x, g.random.pick(["i8", "i16"])), own);
  return g.random.pick([
    () => resized(g, x, g.floatType()),
    () => toFloat(g, toInteger(g, x, g.integerType()), own),
    () => toFloat(g, integerArithmetic(g, toInteger(g, x, g.integerType())), own),
    () => toFloat(g, resized(g, g.valueOf(g.integerType()), g.integerType()), own),
    () => toFloat(g, integerArithmetic(g), own),
    () => g.emit(x.type, `freeze ${typed(x)}`, []),
  ])();
}

export function integerArithmetic(g, x = g.valueOf(g.integerType())) {
  const { type } = x;
  const width = widthOf(type);
  const binary = (operation, a, b, options) =>
    g.emit(type, `${operation} FLAGS ${typed(a)}, ${b.text}`, [a, b], options);
  const amount = () =>
    g.random.chance(0.7)
      ? g.literal(type, g.random.between(0, width - 1))
      : binary("and", g.valueOf(type), g.literal(type, width - 1));
  const unwrapped = () => {
    const [operation, sign, [a, b]] = [g.random.pick(["add", "sub", "mul"]), g.random.pick(["s", "u"]), g.pair(x)];
    const pair = `{ ${type}, ${shapedLike(type, "i1")} }`;
    const poisonIf = () => [
      g.inAnyLane(
        type,
        g.aside(
          `extractvalue ${pair} ${g.aside(`call ${pair} @llvm.${sign}${operation}.with.overflow(${typed(a)}, ${typed(b)})`)}, 1`,
        ),
      ),
    ];
    return binary(operation, a, b, { flags: `n${sign}w`, poisonIf });
  };
  return g.random.weighted([
    [6, () => binary(g.random.pick(["and", "and", "or", "xor"]), ...g.pair(x))],
    [3, () => binary(g.random.pick(["add", "sub", "mul"]), ...g.pair(x))],
    [2, unwrapped],
    [4, () => binary(g.random.pick(["shl", "lshr", "ashr"]), x, amount())],
    [
      1,
      () =>
        binary(
          g.random.pick(["udiv", "sdiv", "urem", "srem"]),
          x,
          g.literal(type, g.random.pick([2, 3, 7, 10, 64, -5])),
        ),
    ],
    [
      2,
      () =>
        call(g, `llvm.${g.random.pick(["smin", "smax", "umin", "umax", "uadd.sat", "ssub.sat"])}`, g.pair(x), type, {}),
    ],
    [1, () => call(g, `llvm.${g.random.pick(["ctlz", "cttz", "abs"])}`, [x, constant("i1", "false")], type, {})],
    [0.5, () => call(g, `llvm.${g.random.pick(["ctpop", "bitreverse"])}`, [x], type, {})],
    [0.5, () => call(g, `llvm.${g.random.pick(["fshl", "fshr"])}`, [...g.pair(x), amount()], type, {})],
    [1, () => select(g, integerCompare(g, x), ...g.pair(x))],
  ])();
}

export function bitManipulation(g, x = g.float()) {
  let bits = toBits(g, x);
  const sign = bitsOf(x.type, -0);
  const exponent = bitsOf(x.type, Infinity);
  for (let left = g.random.between(1, 3); left > 0; left--) {
    const mask = g.literal(
      bits.type,
      g.random.pick([
        sign,
        sign - 1n,
        exponent,
        (exponent & -exponent) - 1n,
        exponent & -exponent,
        bitsOf(x.type, 1),
        ~exponent,
      ]),
    );
    bits = g.random.chance(0.5)
      ? g.emit(bits.type, `${g.random.pick(["and", "or", "xor", "add", "sub"])} ${typed(bits)}, ${mask.text}`, [bits])
      : integerArithmetic(g, bits);
  }
  return cast(g, "bitcast", bits, x.type);
}

export function vectorStep(g) {
  const lanes = g.random.pick([2, 2, 4]);
  const x = g.valueOf(`<${lanes} x ${g.floatType()}>`);
  const scalar = scalarOf(x.type);
  const index = () => (g.random.chance(0.7) ? constant("i32", g.random.between(0, lanes - 1)) : g.below(lanes));
  const withOperands = (type, operation, operands) =>
    g.emit(type, `${operation} ${operands.map(typed).join(", ")}`, operands);
  const mask = Array.from({ length: lanes }, () => `i32 ${g.random.between(0, 2 * lanes - 1)}`);
  return g.random.pick([
    () => withOperands(x.type, "insertelement", [x, g.valueOf(scalar), index()]),
    () => withOperands(scalar, "extractelement", [x, index()]),
    () => withOperands(x.type, "shufflevector", [...g.pair(x), constant(`<${lanes} x i32>`, `<${mask.join(", ")}>`)]),
    () => call(g, `llvm.vector.reduce.${g.random.pick(["fadd", "fmul"])}`, [g.operand(scalar), x], scalar, {}),
    () =>
      g.isFlushing
        ? x
        : call(g, `llvm.vector.reduce.${g.random.pick(["fmin", "fmax", "fminimum", "fmaximum"])}`, [x], scalar, {}),
    () =>
      cast(
        g,
        "bitcast",
        integerArithmetic(g, cast(g, "bitcast", g.valueOf("double"), "<2 x i32>")),
        g.random.pick(["double", "<2 x float>"]),
      ),
    () => cast(g, "bitcast", g.valueOf("<2 x float>"), g.random.pick(["double", "i64"])),
  ])();
}

export function tableLookup(g) {
  const [type, length, table] = [
    g.random.pick([g.floatType(), g.floatType(), "i32"]),
    g.random.between(2, 8),
    `@${g.name}.${g.fresh("table")}`,
  ];
  const entries = Array.from({ length }, () => typed(g.constant(type)));
  g.declarations.add(`${table} = internal constant [${length} x ${type}] [${entries.join(", ")}]`);
  const index = g.below(g.random.between(1, length));
  const address = g.fresh("%at");
  g.line(`${address} = getelementptr [${length} x ${type}], ptr ${table}, i32 0, ${typed(index)}`);
  return g.emit(type, `load ${type}, ptr ${address}`, []);
}

/** Half of the slots escape to a function that flips the sign of what they hold. */
export function slotAccess(g) {
  const { type, name, poison, escapes } = g.random.pick(g.slots);
  if (g.random.chance(0.5))
    return g.emit(type, `load ${type}, ptr ${name}`, [], { poisonIf: () => [g.aside(`load i1, ptr ${poison}`)] });
  const value = g.operand(type);
  g.line(`store ${typed(value)}, ptr ${name}`);
  g.twin.push(`  store i1 ${value.poison}, ptr ${poison}`);
  if (escapes && g.random.chance(0.5)) g.line(`call void @flip_sign(ptr ${name}, i32 ${widthOf(type)})`);
  return value;
}

export function assumption(g) {
  const test = condition(g);
  g.plain.push(`  call void @llvm.assume(${typed(test)})`);
  g.undefinedIf(g.either([test.poison, g.aside(`xor ${typed(test)}, true`)]));
}

/** Values that are in some order, and then their difference, their quotient or a compare of them. */
export function related(g, x = g.scalarFloat()) {
  const { random } = g;
  const { type } = x;
  const binary = (operation, a, b) =>
    g.emit(type, `${operation} FLAGS ${typed(a)}, ${b.text}`, [a, b], { flags: g.flags() });
  const size = (value) => call(g, "llvm.fabs", [value]);
  const ordered = (a, b) =>
    g.emit("i1", `fcmp FLAGS ${random.pick(FP_PREDICATES)} ${typed(a)}, ${b.text}`, [a, b], { flags: g.flags() });
  const other = () => {
    const others = g.scope.filter((value) => value.type === type && value !== x);
    return others.length ? random.pick(others) : arithmetic(g, x);
  };
  const shuffled = (a, b) => (random.chance(0.5) ? [a, b] : [b, a]);
  const extreme = (a, b) =>
    g.isFlushing || random.chance(0.4)
      ? select(g, ordered(a, b), ...shuffled(a, b))
      : call(g, `llvm.${random.pick(EXACT_BINARY.slice(0, 6))}`, shuffled(a, b));
  const combine = (a, b) => {
    const pair = shuffled(a, b);
    return random.chance(0.15)
      ? select(g, ordered(...pair), a, g.constant(type))
      : binary(random.pick(["fsub", "fdiv"]), ...pair);
  };
  const share = () =>
    binary("fdiv", toFloat(g, resized(g, g.valueOf("i32"), "i8"), type), g.literal(type, random.pick([255, 127, 300])));
  const small = () => toFloat(g, resized(g, g.valueOf("i32"), random.pick(["i8", "i16"])), type);
  return random.pick([
    () => combine(x, extreme(x, other())),
    () => combine(x, extreme(extreme(x, other()), other())),
    () => {
      const [a, b] = random.chance(0.7) ? [size(x), size(other())] : [x, other()];
      const [first, second] = [extreme(a, b), extreme(a, b)];
      return random.chance(0.5) ? combine(first, second) : combine(combine(first, second), first);
    },
    () => {
      const y = other();
      const top = extreme(x, y);
      return binary(random.pick(["fmul", "fadd"]), combine(x, top), combine(y, top));
    },
    () => {
      const y = other();
      const result = combine(x, y);
      return select(g, ordered(x, y), ...shuffled(result, g.constant(type)));
    },
    () => {
      const [y, scale, operation] = [other(), g.operand(type), random.pick(["fadd", "fsub", "fmul", "fdiv"])];
      return combine(binary(operation, x, scale), binary(operation, extreme(x, y), scale));
    },
    () =>
      combine(
        x,
        binary(
          random.pick(["fadd", "fsub", "fmul"]),
          random.pick([x, size(x)]),
          random.pick([size, (y) => y, share])(other()),
        ),
      ),
    () => (g.isFlushing ? x : combine(x, call(g, `llvm.${random.pick(EXACT_UNARY)}`, [x]))),
    () => {
      const y = other();
      const squares = call(g, "llvm.fmuladd", [y, y, binary("fmul", x, x)]);
      const padded = binary("fadd", squares, size(g.constant(type)));
      return combine(random.pick([x, y]), call(g, "llvm.sqrt", [padded]));
    },
    () => {
      const [a, b] = random.chance(0.5) ? [small(), binary("fmul", small(), g.constant(type))] : [x, other()];
      const way = binary("fsub", b, a);
      return random.chance(0.5)
        ? call(g, "llvm.fmuladd", [way, share(), a])
        : binary(
            "fadd",
            a,
            binary(
              ...random.pick([
                ["fmul", way, share()],
                ["fdiv", way, g.constant(type)],
              ]),
            ),
          );
    },
  ])();
}

/** Two arrays on the stack, reached at fixed and variable places, through pointers that may lead into either. */
export function arrayAccess(g) {
  const { random } = g;
  const { type, names } = g.arrays;
  const size = widthOf(type) / 8;
  const pointer = (text) => {
    const name = g.fresh("%at");
    g.line(`${name} = ${text}`);
    return name;
  };
  const element = (index) => pointer(`getelementptr ${type}, ptr ${random.pick(names)}, i32 ${index}`);
  const fixed = () => element(random.between(0, 2));
  const either = () => {
    const test = g.emit("i1", `freeze ${typed(condition(g))}`, []);
    return pointer(`select ${typed(test)}, ptr ${fixed()}, ptr ${fixed()}`);
  };
  const address = () => random.pick([fixed, fixed, fixed, () => element(g.below(3).text), either])();
  const stored = (value) => {
    g.undefinedIf(value.poison);
    return typed(value);
  };
  const load = (at, as = type) => g.emit(as, `load ${as}, ptr ${at}`, []);
  const disturb = () =>
    random.weighted([
      [6, () => g.line(`store ${stored(g.operand(type))}, ptr ${address()}`)],
      [
        1,
        () =>
          g.line(
            `store ${stored(g.operand("i8"))}, ptr ${pointer(`getelementptr i8, ptr ${address()}, i32 ${size - 1}`)}`,
          ),
      ],
      [
        1,
        () =>
          g.line(
            `call void @llvm.memset.p0.i32(ptr ${random.pick(names)}, i8 ${random.pick([0, 63, -1])}, i32 ${random.between(1, 3 * size)}, i1 false)`,
          ),
      ],
      [
        2,
        () =>
          g.line(
            `call void @llvm.memcpy.p0.p0.i32(ptr ${names[0]}, ptr ${names[1]}, i32 ${size * random.between(1, 3)}, i1 false)`,
          ),
      ],
      [0.5, () => g.line(`call void @flip_sign(ptr ${address()}, i32 ${8 * size})`)],
      [2, () => g.line(`call void @${g.arrays.filler}(ptr ${address()}, ptr ${address()})`)],
      [3, () => undefined],
    ])();
  const at = address();
  if (random.chance(0.5)) g.line(`store ${stored(g.operand(type))}, ptr ${at}`);
  else load(at);
  disturb();
  return load(random.chance(0.7) ? at : address(), random.chance(0.15) ? `i${8 * size}` : type);
}
