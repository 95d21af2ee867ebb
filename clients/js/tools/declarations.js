// Turns the server's OpenRPC document into TypeScript declarations.

/** @typedef {Record<string, any>} Schema */
/** @typedef {{name: string, required: boolean, schema: Schema}} Member */

/**
 * @param {string | undefined} text
 * @param {string} indent
 */
const comment = (text, indent) => (text ? `${indent}/** ${text.replaceAll("*/", "*\\/")} */\n` : "");

/** @param {string} name */
const key = (name) => (/^\w+$/.test(name) ? name : JSON.stringify(name));

/** @param {string[]} words */
const union = (words) => words.map((word) => JSON.stringify(word)).join(" | ");

/**
 * @param {Member[]} members
 * @param {string} indent
 * @returns {string}
 */
function objectType(members, indent) {
  if (members.length === 0) return "Record<string, never>";
  const inner = `${indent}  `;
  const lines = members.map(({ name, required, schema }) => {
    const fallback = "default" in schema ? ` By default ${JSON.stringify(schema.default)}.` : "";
    const about = comment(schema.description && schema.description + fallback, inner);
    return `${about}${inner}${key(name)}${required ? "" : "?"}: ${typeOf(schema, inner)};\n`;
  });
  return `{\n${lines.join("")}${indent}}`;
}

/**
 * @param {Schema} schema
 * @param {string} indent
 * @returns {string}
 */
function typeOf(schema, indent) {
  const { $ref, anyOf, type, items, properties, additionalProperties: values } = schema;
  if ($ref) return $ref.split("/").pop();
  if (anyOf) return anyOf.map((/** @type {Schema} */ option) => typeOf(option, indent)).join(" | ");
  if (schema.enum) return union(schema.enum);
  if (Array.isArray(items)) {
    return `[${items.map((item, i) => typeOf(item, indent) + (i < schema.minItems ? "" : "?")).join(", ")}]`;
  }
  if (items) return `Array<${typeOf(items, indent)}>`;
  if (properties) {
    const members = Object.entries(properties);
    return objectType(
      members.map(([name, member]) => ({ name, required: schema.required?.includes(name), schema: member })),
      indent,
    );
  }
  if (type === "object") return `Record<string, ${typeof values === "object" ? typeOf(values, indent) : "unknown"}>`;
  if (type === "integer") return "number";
  if (["number", "string", "boolean", "null"].includes(type)) return type;
  throw new Error(`no TypeScript type is known for the schema ${JSON.stringify(schema)}`);
}

/** @param {Schema} method */
function methodEntry({ name, summary, params, result }) {
  const indent = "    ";
  const body = `${indent}params: ${objectType(params, indent)};\n${indent}result: ${typeOf(result.schema, indent)};\n`;
  return `${comment(summary, "  ")}  ${key(name)}: {\n${body}  };\n`;
}

/** @param {Schema} document */
export function declarations({ methods, components: { schemas, errors } }) {
  const types = Object.keys(schemas)
    .sort()
    .map((name) => `${comment(schemas[name].description, "")}export type ${name} = ${typeOf(schemas[name], "")};\n`);
  return [
    "// Generated from the server's OpenRPC document by `npm run types`. Do not edit.\n",
    `export interface Methods {\n${methods.map(methodEntry).join("")}}\n`,
    `export type Reason = ${union(Object.keys(errors))};\n`,
    ...types,
  ].join("\n");
}
