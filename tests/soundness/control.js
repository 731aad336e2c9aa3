// The steps of generated programs that branch, loop or call.
import { constant, typed } from "./builder.js";
import { arithmetic, condition, integerArithmetic } from "./steps.js";

/** Runs some steps in a block whose values do not outlive it, and returns a value to take along. */
function arm(g, block, type, join) {
  const outer = g.scope.length;
  g.label(block);
  g.steps(g.random.between(0, g.isRich ? 3 : 1));
  const result = g.operand(type, 0.2);
  g.scope.length = outer;
  g.line(`br label %${join}`);
  return [result, g.block];
}

function joined(g, join, type, inputs) {
  g.label(join);
  const phi = g.phi(type);
  for (const input of inputs) phi.from(...input);
  return g.observe(phi);
}

export function branch(g) {
  const x = g.float();
  const [yes, no, join] = ["yes", "no", "join"].map(g.fresh);
  const test = condition(g);
  const isTriangle = g.random.chance(0.3);
  const fork = g.block;
  g.branch(test, yes, isTriangle ? join : no);
  return joined(g, join, x.type, [arm(g, yes, x.type, join), isTriangle ? [x, fork] : arm(g, no, x.type, join)]);
}

export function switchStep(g) {
  const { type } = g.float();
  const key = g.random.chance(0.5) ? g.below(5) : g.valueOf("i32");
  const [first, second, other, join] = ["case", "case", "default", "join"].map(g.fresh);
  g.undefinedIf(key.poison);
  g.line(
    `switch ${typed(key)}, label %${other} [ i32 0, label %${first} i32 1, label %${second} i32 3, label %${first} ]`,
  );
  return joined(
    g,
    join,
    type,
    [first, second, other].map((block) => arm(g, block, type, join)),
  );
}

/** A counted loop with its test at the top or the bottom, and perhaps a second way out. */
export function loop(g) {
  const [header, body, exit] = ["loop", "body", "exit"].map(g.fresh);
  const starts = [
    g.operand(g.float().type, 0.4),
    ...(g.isRich && g.random.chance(0.4) ? [g.operand(g.integerType())] : []),
  ];
  const stride = g.isRich ? g.random.pick([1, 1, 1, 2, 3, -1, -2]) : 1;
  const first = g.isRich ? g.random.between(-3, 3) : 0;
  const span = g.random.between(1, g.isRich && g.depth === 1 ? 40 : 4) * stride;
  const isVariable = g.isRich && stride > 0 && g.random.chance(0.4);
  const limit = isVariable ? g.below(20) : constant("i32", first + span);
  const testsFirst = g.isRich && g.random.chance(0.4);
  const order = g.random.pick(stride > 0 ? ["slt", "sle"] : ["sgt", "sge"]);
  const predicate = !isVariable && g.random.chance(0.3) ? "ne" : order;
  const test = (count) => g.emit("i1", `icmp ${predicate} ${typed(count)}, ${limit.text}`, [count]);

  const before = g.block;
  g.line(`br label %${header}`);
  g.label(header);
  const [counter, ...phis] = [constant("i32", first), ...starts].map((start) => g.phi(start.type).from(start, before));
  for (const phi of [counter, ...phis.toReversed()]) g.observe(phi);
  let survivors = testsFirst ? g.scope.length : undefined;
  if (testsFirst) {
    g.branch(test(counter), body, exit);
    g.label(body);
  }
  if (g.isRich && g.random.chance(0.3)) {
    const rest = g.fresh("rest");
    const stays = condition(g);
    survivors ??= g.scope.length;
    g.branch(stays, rest, exit);
    g.label(rest);
  }
  g.steps(g.isRich ? g.random.between(0, 3) : 0);
  const updates = phis.map((phi, index) =>
    g.random.chance(g.isRich ? 0.3 : 0) ? g.valueOf(phi.type) : index ? integerArithmetic(g, phi) : arithmetic(g, phi),
  );
  const next = g.emit("i32", `add FLAGS ${typed(counter)}, ${stride}`, [counter], {
    flags: g.random.pick(["", "nsw"]),
  });
  if (testsFirst) g.line(`br label %${header}`);
  else g.branch(test(next), header, exit);
  counter.from(next, g.block);
  for (const [index, phi] of phis.entries()) phi.from(updates[index], g.block);
  g.scope.length = survivors ?? g.scope.length;
  g.label(exit);
}

export function callStep(g) {
  const callee = g.random.pick(g.callees);
  const operands = callee.parameters.map((type) => g.operand(type, 0.3));
  g.undefinedIf(g.either(operands.map((operand) => operand.poison)));
  return g.emit(callee.result, `call ${callee.result} @${callee.name}(${operands.map(typed).join(", ")})`, []);
}
