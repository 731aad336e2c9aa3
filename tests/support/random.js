/** A seeded source of choices, so that a failure can be made again from its seed. */
export class Random {
  constructor(seed) {
    this.state = Math.imul(seed + 1, 0x9e3779b1) >>> 0;
  }

  word() {
    this.state = (this.state + 0x9e3779b9) >>> 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return (mixed ^ (mixed >>> 16)) >>> 0;
  }

  fraction = () => this.word() / 2 ** 32;
  chance = (share) => this.fraction() < share;
  /** Both ends are included. */
  between = (low, high) => low + Math.floor(this.fraction() * (high - low + 1));
  pick = (choices) => choices[this.between(0, choices.length - 1)];
  word64 = () => (BigInt(this.word()) << 32n) | BigInt(this.word());

  /** Takes [weight, choice] pairs. */
  weighted(pairs) {
    let left = this.fraction() * pairs.reduce((sum, [weight]) => sum + weight, 0);
    return pairs.find(([weight]) => {
      left -= weight;
      return left < 0;
    })[1];
  }
}
