// Checks an output against its definition in the published schema.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { ROOT } from "./irlens.js";

export const SCHEMA = JSON.parse(readFileSync(join(ROOT, "docs/report.schema.json"), "utf8"));
const validator = new Ajv().addSchema(SCHEMA, "report");

/** `definition` is "report" for the schema as a whole. */
export function assertFits(definition, output, origin = "") {
  const fits = validator.getSchema(definition === "report" ? definition : `report#/definitions/${definition}`);
  assert.ok(fits(output), `${origin}: ${definition}: ${JSON.stringify(fits.errors)}`);
}
