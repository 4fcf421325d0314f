// Reads the interface of a build from the outside, as plain data that can be kept in a fixture and compared.
import { execFileSync } from "node:child_process";

/** For each command: its words, such as `status` and `stop`, and each spelling of a flag with whether it takes a value. */
export function commandsOf(bin) {
  const help = (...args) => execFileSync(process.execPath, [bin, ...args, "--help"], { encoding: "utf8" });
  const commands = {};
  for (const [, name] of help().matchAll(/^ {2}([a-z]+) {2}/gm)) {
    const text = help(name);
    const flags = {};
    for (const [, short, long, value] of text.matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)( [A-Z]+)?/gm)) {
      for (const spelling of short ? [short, long] : [long]) flags[spelling] = value ? "value" : "switch";
    }
    commands[name] = { words: /^usage: .*<(.+)>/m.exec(text)?.[1].split("|") ?? [], flags };
  }
  return commands;
}

/** Each definition of a JSON Schema as `outline` gives it, with the schema's own top level under `rootName`. */
export function outlineSchema({ definitions = {}, ...root }, rootName) {
  const named = Object.entries({ [rootName]: root, ...definitions });
  return Object.fromEntries(named.map(([name, schema]) => [name, outline(schema)]));
}

/**
 * `{ "id": "string", "edits?": "array|null", "edits[]": "Edit" }`. A `?` marks a field that may be absent, `[]` and `{}`
 * lead to the items of an array and the values of a map, and "" is the value itself.
 */
export function outline(schema, path = "", mark = "") {
  const options = schema.anyOf ?? schema.oneOf ?? [schema];
  const fields = { [path + mark]: options.flatMap(typesOf).sort().join("|") };
  for (const { properties = {}, required = [], items, additionalProperties } of options) {
    for (const [name, field] of Object.entries(properties))
      Object.assign(fields, outline(field, path ? `${path}.${name}` : name, required.includes(name) ? "" : "?"));
    if (items) Object.assign(fields, outline(items, `${path}[]`));
    if (typeof additionalProperties === "object") Object.assign(fields, outline(additionalProperties, `${path}{}`));
  }
  return fields;
}

const LIMIT = /^(min|max|exclusive|pattern|multipleOf|uniqueItems)/;

/** Each type that the schema allows, with its limits: `integer(minimum 1)`, `'pass'`, `Edit`. */
function typesOf(schema) {
  if (schema.$ref) return [schema.$ref.split("/").at(-1)];
  if (schema.allOf) return schema.allOf.flatMap(typesOf);
  if (schema.enum || "const" in schema) return (schema.enum ?? [schema.const]).map((word) => `'${word}'`);
  const limits = Object.keys(schema)
    .filter((keyword) => LIMIT.test(keyword))
    .map((keyword) => `${keyword} ${schema[keyword]}`);
  if (schema.additionalProperties === false) limits.push("closed");
  const limited = (type) => (type === "null" || limits.length === 0 ? type : `${type}(${limits.sort().join(", ")})`);
  return [schema.type ?? "any"].flat().map(limited);
}

/** A field that was accepted is accepted, with every type that it had, and no field has become required. */
export function requestBreaks(released, present) {
  const [before, after] = [fieldsOf(released), fieldsOf(present)];
  const breaks = [];
  for (const [path, old] of before) {
    const types = after.get(path)?.types ?? [];
    const lost = old.types.filter((type) => !types.includes(type) && !types.includes(withoutLimits(type)));
    if (lost.length > 0) breaks.push(`"${path}" no longer takes ${lost.join(" or ")}`);
  }
  for (const [path, now] of after) {
    const parent = path.split(".").slice(0, -1).join(".");
    const isField = !/^$|[\]}]$/.test(path);
    if (isField && now.required && before.has(parent) && !before.get(path)?.required)
      breaks.push(`"${path}" has become required`);
  }
  return breaks;
}

/** Each field is still there, as surely as it was, and with the same types. An enum may gain words. */
export function replyBreaks(released, present) {
  const after = fieldsOf(present);
  const breaks = [];
  for (const [path, old] of fieldsOf(released)) {
    const now = after.get(path);
    if (!now) {
      breaks.push(`"${path}" is gone`);
      continue;
    }
    if (old.required && !now.required) breaks.push(`"${path}" may now be absent`);
    const lost = old.types.filter((type) => !now.types.includes(type));
    const gained = now.types.filter((type) => !old.types.includes(type) && !type.startsWith("'"));
    if (lost.length + gained.length > 0)
      breaks.push(`"${path}" was ${old.types.join("|")}, and is ${now.types.join("|")}`);
  }
  return breaks;
}

const withoutLimits = (type) => type.replace(/\(.*/, "");

function fieldsOf(outlined = {}) {
  const field = ([key, types]) => [key.replace(/\?$/, ""), { required: !key.endsWith("?"), types: types.split("|") }];
  return new Map(Object.entries(outlined).map(field));
}
