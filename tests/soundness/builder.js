// Writes a function twice: as irlens reads it, and as a twin that reports each value when it runs.
// The twin has no flags. Beside each value it computes whether the original would be poison there.
import { isFloat, lanesOf, scalarOf, shapedLike, widthOf } from "../support/floats.js";

export class Builder {
  plain = [];
  twin = [];
  /** The values that the next instruction may use, oldest first. */
  scope = [];
  block = "entry";
  #count = 0;

  /** `observed` lists the program's FP values; the twin reports each by its index there.
   * With `watchesClaims`, it also reports what the advice and findings on each line are about. */
  constructor(name, { observed, watchesClaims }) {
    Object.assign(this, { name, observed, watchesClaims });
  }

  fresh = (stem) => `${stem}${this.#count++}`;

  line(text) {
    this.plain.push(`  ${text}`);
    this.twin.push(`  ${text}`);
  }

  label(name) {
    this.plain.push(`${name}:`);
    this.twin.push(`${name}:`);
    this.block = name;
  }

  /** An instruction of the twin alone. */
  aside(text) {
    const name = this.fresh("%t");
    this.twin.push(`  ${name} = ${text}`);
    return name;
  }

  /** The same value, in a form that the compiler cannot see through. */
  hidden(value) {
    this.twin.push(`  store volatile ${typed(value)}, ptr @hiding_place`);
    return { ...value, text: this.aside(`load volatile ${value.type}, ptr @hiding_place`) };
  }

  either(conditions) {
    const open = conditions.filter((condition) => condition !== "false");
    return open.length ? open.reduce((left, right) => this.aside(`or i1 ${left}, ${right}`)) : "false";
  }

  inAnyLane(type, condition) {
    const lanes = lanesOf(type);
    return lanes ? this.aside(`call i1 @llvm.vector.reduce.or(${shapedLike(type, "i1")} ${condition})`) : condition;
  }

  hasClass({ type, text }, mask) {
    return this.inAnyLane(
      type,
      this.aside(`call ${shapedLike(type, "i1")} @llvm.is.fpclass(${type} ${text}, i32 ${mask})`),
    );
  }

  /** A run in which the condition holds has undefined behaviour, and proves nothing. */
  undefinedIf(condition) {
    if (condition !== "false") this.twin.push(`  call void @abandon_if(i1 zeroext ${condition})`);
  }

  observe(value) {
    this.scope.push(value);
    if (!isFloat(value.type)) return value;
    const index = this.observed.push({ function: this.name, name: value.text, type: value.type }) - 1;
    const width = widthOf(value.type);
    for (let lane = 0; lane < Math.max(lanesOf(value.type), 1); lane++) {
      const number = lanesOf(value.type)
        ? this.aside(`extractelement ${value.type} ${value.text}, i32 ${lane}`)
        : value.text;
      const bits = this.aside(`bitcast ${scalarOf(value.type)} ${number} to i${width}`);
      const wide = width === 64 ? bits : this.aside(`zext i${width} ${bits} to i64`);
      this.twin.push(`  call void @observe(i32 ${index}, i32 ${width}, i64 ${wide}, i1 zeroext ${value.poison})`);
    }
    return value;
  }

  /** Reports which of some conditions hold on the line last written, each as the bit of its place. */
  watch(conditions, poison) {
    const index =
      this.observed.push({ function: this.name, line: this.plain.at(-1), events: Object.keys(conditions) }) - 1;
    const mask = Object.values(conditions)
      .map((condition, bit) => this.aside(`select i1 ${condition}, i64 ${1 << bit}, i64 0`))
      .reduce((left, right) => this.aside(`or i64 ${left}, ${right}`));
    this.twin.push(`  call void @observe(i32 ${index}, i32 0, i64 ${mask}, i1 zeroext ${poison})`);
  }

  truths({ type, text }) {
    const negated = this.aside(`xor ${type} ${text}, ${lanesOf(type) ? "splat (i1 true)" : "true"}`);
    return { true: this.inAnyLane(type, text), false: this.inAnyLane(type, negated) };
  }

  watchClaims(value, operands) {
    const floats = [value, ...operands].filter((other) => isFloat(other.type));
    const any = (mask) => this.either(floats.map((other) => this.hasClass(other, mask)));
    const truths = scalarOf(value.type) === "i1" ? this.truths(value) : {};
    this.watch({ ran: "true", nan: any(0x3), inf: any(0x204), ...truths }, value.poison);
  }

  /** `FLAGS` in the text stands for `flags`. `poisonIf` gives more conditions, from the result. */
  emit(type, text, operands, { flags = "", poisonIf = () => [], twin = text } = {}) {
    const value = { type, text: this.fresh("%v") };
    this.plain.push(`  ${value.text} = ${text.replace("FLAGS ", flags ? `${flags} ` : "")}`);
    this.twin.push(`  ${value.text} = freeze ${type} ${this.aside(twin.replace("FLAGS ", ""))}`);
    const mask = (flags.includes("nnan") ? 0x3 : 0) | (flags.includes("ninf") ? 0x204 : 0);
    const promised = mask ? [value, ...operands].filter((other) => isFloat(other.type)) : [];
    value.poison = this.either([
      ...operands.map((other) => other.poison),
      ...promised.map((other) => this.hasClass(other, mask)),
      ...poisonIf(value),
    ]);
    if (this.watchesClaims) this.watchClaims(value, operands);
    return this.observe(value);
  }

  /** Its inputs come later, through `from`; it is observed once all phis of the block are written. */
  phi(type) {
    const value = { type, text: this.fresh("%v"), poison: this.fresh("%p") };
    const lines = [
      [this.plain, this.plain.push(`  ${value.text} = phi ${type}`) - 1, "text"],
      [this.twin, this.twin.push(`  ${value.text} = phi ${type}`) - 1, "text"],
      [this.twin, this.twin.push(`  ${value.poison} = phi i1`) - 1, "poison"],
    ];
    value.from = (input, block) => {
      for (const [list, index, part] of lines)
        list[index] += `${list[index].endsWith("]") ? "," : ""} [ ${input[part]}, %${block} ]`;
      return value;
    };
    return value;
  }

  branch(condition, whenTrue, whenFalse) {
    this.undefinedIf(condition.poison);
    const text = `  br i1 ${condition.text}, label %${whenTrue}, label %${whenFalse}`;
    this.plain.push(text);
    if (this.watchesClaims) {
      const truths = this.truths(condition);
      this.watch({ [`%${whenTrue}`]: truths.true, [`%${whenFalse}`]: truths.false }, "false");
    }
    this.twin.push(text);
  }
}

export const constant = (type, text) => ({ type, text, poison: "false" });
export const typed = ({ type, text }) => `${type} ${text}`;
