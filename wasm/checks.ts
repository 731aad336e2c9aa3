// The engine takes any number for a pointer, so arguments from untyped callers are checked first.
import { OPTIONS } from "./option-table.js";

export class IrlensError extends Error {
  override name = "IrlensError";
}

/** Throws unless the value has the shape. `name` is what the caller knows it by. */
type Shape = (value: unknown, name: string) => void;

const simple =
  (description: string, fits: (value: unknown) => boolean): Shape =>
  (value, name) => {
    if (!fits(value)) throw new IrlensError(`${name} must be ${description}`);
  };

const flag = simple("true or false", (value) => typeof value === "boolean");
const text = simple("a string without NUL", (value) => typeof value === "string" && !value.includes("\0"));
const count = simple(
  "a whole number that is not negative",
  (value) => typeof value === "number" && value === value >>> 0,
);
const array = simple("an array", Array.isArray);
const object = simple("an object", (value) => typeof value === "object" && value !== null && !Array.isArray(value));

export const optional =
  (shape: Shape): Shape =>
  (value, name) => {
    if (value !== undefined) shape(value, name);
  };

const each =
  (container: Shape, element: Shape): Shape =>
  (value, name) => {
    container(value, name);
    for (const [key, item] of Object.entries(value as object)) element(item, `${name}[${key}]`);
  };

const record =
  (fields: Record<string, Shape>): Shape =>
  (value, name) => {
    object(value, name);
    const given = value as Record<string, unknown>;
    const strange = Object.keys(given).find((key) => !Object.hasOwn(fields, key));
    if (strange)
      throw new IrlensError(`${name} has no field ${strange}; its fields are ${Object.keys(fields).join(", ")}`);
    for (const [key, shape] of Object.entries(fields)) shape(given[key], `${name}.${key}`);
  };

const FORMS = { flag, text, list: each(array, text), map: each(object, text) };
const optionFields = Object.fromEntries(OPTIONS.map(({ key, form }) => [key, optional(FORMS[form])]));
const placeFields = { function: optional(text), line: optional(count) };

export const shapes = {
  text,
  count,
  options: record(optionFields),
  viewOptions: record({ quick: optional(flag) }),
  loadOptions: record({ llvm: optional(flag), solver: optional(flag) }),
  pace: record({ hasty: optional(flag) }),
  verdictOptions: record({ hasty: optional(flag), baseUrl: optional(text) }),
  // A subject is a place too.
  place: record({ ...placeFields, value: optional(text) }),
  cursor: record({ ...placeFields, column: optional(count) }),
  subject: record({ ...placeFields, value: text }),
};

export function checked<Value>(value: Value, shape: Shape, name: string): Value {
  shape(value, name);
  return value;
}
