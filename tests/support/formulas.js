// Evaluates the formulas of trip counts and closed forms, in whole numbers.
import assert from "node:assert/strict";

const floor = (a, b) => a / b - (a % b < 0n ? 1n : 0n);

/** `lookUp(name, isSigned)` gives each value that the formula names. */
export function evaluate(formula, lookUp, isSigned = false) {
  const tokens = formula.match(/[%@][\w.$-]+|\w+|<<|[<>]=|\S/g);
  const take = (token) => tokens[0] === token && tokens.shift();
  const closed = (value) => {
    assert.ok(take(")"), formula);
    return value;
  };
  let roundsUp = false;

  function operand() {
    const token = tokens.shift();
    if (token === "-") return -operand();
    if (token === "(") return closed(loose());
    if (/^\d/.test(token)) return take("^") ? BigInt(token) ** operand() : BigInt(token);
    if (/^[%@]/.test(token)) return lookUp(token, isSigned);
    assert.ok(take("("), formula);
    if (token === "signed") return closed(lookUp(tokens.shift(), true));
    if (token === "ceil") {
      const outer = roundsUp;
      roundsUp = true;
      const quotient = closed(loose());
      roundsUp = outer;
      return quotient;
    }
    const [a, b] = [loose(), take(",") && closed(loose())];
    return { max: a > b, min: a < b }[token] ? a : b;
  }
  function product() {
    let value = operand();
    while (take("*")) value *= operand();
    if (!take("/")) return value;
    const divisor = operand();
    assert.ok(roundsUp || value % divisor === 0n, `${formula} leaves a remainder`);
    return -floor(-value, divisor);
  }
  function sum() {
    let value = product();
    while (tokens[0] === "+" || tokens[0] === "-") value += tokens.shift() === "+" ? product() : -product();
    return value;
  }
  function loose() {
    const left = sum();
    if (!["mod", "<<", "<=", ">="].includes(tokens[0])) return left;
    const [sign, right] = [tokens.shift(), operand()];
    if (sign === "mod") return left - right * floor(left, right);
    return sign === "<<" ? left << right : sign === "<=" ? left <= right : left >= right;
  }
  const value = loose();
  assert.deepEqual(tokens, [], formula);
  return value;
}
