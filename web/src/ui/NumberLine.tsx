import type { FpClass } from "irlens";
import { CLASSES, wordsFor } from "../help/classes.ts";

/** One cell for each class, filled where the value may have it. */
export function NumberLine({ classes }: { classes: readonly FpClass[] }) {
  const label = classes.length ? `may be ${wordsFor(classes)}` : "has no value";
  return (
    <span class="number-line" role="img" aria-label={label} title={label}>
      {CLASSES.map(({ name }) => (
        <i class={classes.includes(name) ? `${name} on` : name} />
      ))}
    </span>
  );
}
