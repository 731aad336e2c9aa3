// Prints one of the files that scripts/generate writes. Usage: generate.js FILE OPTION_ROWS
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const { compile } = createRequire(new URL("../../web/", import.meta.url))("json-schema-to-typescript");
const [file, rows] = process.argv.slice(2);

const options = JSON.parse(`[${rows.replace(/,\s*$/, "")}]`).map(
  ([name, form, value, choices, group, help, label, hint]) => ({
    key: name.replace(/-(.)/g, (_, letter) => letter.toUpperCase()),
    name,
    form,
    value,
    choices: choices.split(" ").filter(Boolean),
    group,
    help,
    label,
    hint,
  }),
);

const TYPES = { flag: "boolean", text: "string", list: "readonly string[]", map: "Readonly<Record<string, string>>" };

function field({ key, form, value, choices, help }) {
  const usage = choices.join(", ") || value;
  return `/** ${help[0].toUpperCase()}${help.slice(1)}${usage && ` (${usage})`}. */\n${key}?: ${TYPES[form]};`;
}

const banner = (source) => `// Written by scripts/generate from ${source}.\n`;

async function reportTypes() {
  const schema = JSON.parse(readFileSync(new URL("../../docs/report.schema.json", import.meta.url), "utf8"));
  const types = await compile(schema, "Report", { bannerComment: "", unreachableDefinitions: true });
  // The library also says of each definition that it is one.
  return types
    .replace(/(?: \*\n)? \* This interface was referenced by .*\n \* via the .*\n/g, "")
    .replaceAll("/**\n */\n", "")
    .replace(/\/\*\*\n *\* (.*)\n *\*\//g, "/** $1 */");
}

const FILES = {
  "report.d.ts": async () => `${banner("docs/report.schema.json")}\n${await reportTypes()}`,
  "options.d.ts": () =>
    `${banner("src/document/options.def")}\n/** The command's options, by the same names. */\nexport interface Options {\n${options.map(field).join("\n")}\n}`,
  "option-table.ts": () =>
    `${banner("src/document/options.def")}\nexport const OPTIONS = ${JSON.stringify(options.map(({ value, help, ...row }) => row))} as const;`,
};

console.log(await FILES[file]());
