// Turns the server's OpenRPC document into the types and methods of the C# client.

/** @typedef {Record<string, any>} Schema */
/** @typedef {{name: string, required: boolean, schema: Schema}} Member */

/**
 * A C# type, and the expression that makes one from parsed JSON.
 * @typedef {{name: string, read: (value: string) => string, isStruct?: boolean}} Type
 */

// These would clash with names that every Unity script can see.
const RENAMED = new Map([["Event", "WorldEvent"], ["Path", "MotionPath"], ["EventType", "WorldEventType"], ["Pose", "TrackPose"]]);
// The mirror merges patches as JSON, and shows a train as a Train in every detail.
const UNTYPED = ["Patch", "MotionTrain"];

/** @param {string} name */
const pascal = (name) => name.replace(/(?:^|[^a-zA-Z\d])([a-zA-Z\d])/g, (_, letter) => letter.toUpperCase());

/** @param {string | undefined} text */
const summary = (text) => (text ? [`/// <summary>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</summary>`] : []);

/**
 * @param {string} head
 * @param {string[]} lines
 */
const block = (head, lines) => [head, "{", ...lines.map((line) => line && `    ${line}`), "}"];

/** @param {string[][]} blocks */
const spaced = (blocks) => blocks.flatMap((lines, index) => (index > 0 ? ["", ...lines] : lines));

/** @type {(name: string, reader: string, isStruct?: boolean) => Type} */
const simple = (name, reader, isStruct) => ({ name, read: (value) => `Read.${reader}(${value})`, isStruct });

const ANY = simple("object", "Any");
/** @type {Record<string, Type>} */
const SCALARS = {
  number: simple("double", "Number", true),
  integer: simple("long", "Integer", true),
  boolean: simple("bool", "Flag", true),
  string: simple("string", "Text"),
};

/** @type {(name: string, reader: string, item: Type) => Type} */
const container = (name, reader, item) => ({
  name,
  read: (value) => `Read.${reader}(${value}, ${value}i => ${item.read(`${value}i`)})`,
});

/** @param {Schema} schema */
const isNullable = (schema) => schema.anyOf?.some((/** @type {Schema} */ option) => option.type === "null");

/** @type {(name: string, words: string[], about?: string) => string[]} */
const constants = (name, words, about) => [
  ...summary(about),
  ...block(`public static partial class ${name}`, words.map((word) => `public const string ${pascal(word)} = "${word}";`)),
];

class Generator {
  /** @type {Map<string, string[]>} */
  classes = new Map();
  /** @type {Map<string, Type>} */
  #named = new Map();
  #schemas;

  /** @param {Record<string, Schema>} schemas */
  constructor(schemas) {
    this.#schemas = schemas;
  }

  /**
   * @param {string} key
   * @returns {Type}
   */
  named(key) {
    if (UNTYPED.includes(key)) return ANY;
    const [schema, name] = [this.#schemas[key], RENAMED.get(key) ?? key];
    if (!this.#named.has(key)) {
      // Words may be added to the protocol, so they are strings and not enums.
      if (schema.enum) this.classes.set(name, constants(name, schema.enum, schema.description));
      const isFreeForm = schema.type === "object" && !schema.properties && typeof schema.additionalProperties !== "object";
      this.#named.set(key, isFreeForm ? container("Dictionary<string, object>", "Table", ANY) : this.typeOf(schema, name));
    }
    return /** @type {Type} */ (this.#named.get(key));
  }

  /**
   * @param {Schema} schema
   * @param {string} name For the class that it may need.
   * @returns {Type}
   */
  typeOf(schema, name) {
    const { $ref, anyOf, type, items, properties, required = [], additionalProperties: values } = schema;
    if ($ref) return this.named($ref.split("/").pop());
    if (anyOf) return this.#choice(anyOf.filter((/** @type {Schema} */ option) => option.type !== "null"), name, schema);
    if (items) {
      const types = [items].flat().map((item) => this.typeOf(item.type === "integer" && items.length ? { type: "number" } : item, `${name}Item`));
      const item = types.every((each) => each.name === types[0].name) ? types[0] : ANY;
      return container(`${item.name}[]`, "List", item);
    }
    if (properties) {
      const members = Object.keys(properties).map((key) => ({ name: key, required: required.includes(key), schema: properties[key] }));
      return this.record(name, members, schema.description);
    }
    if (type !== "object") return SCALARS[type] ?? ANY;
    if (typeof values !== "object") return ANY;
    const value = this.typeOf(values, `${name}Item`);
    return container(`Dictionary<string, ${value.name}>`, "Table", value);
  }

  /**
   * @param {Schema[]} options
   * @param {string} name
   * @param {Schema} schema
   */
  #choice(options, name, { description }) {
    if (options.length === 1) return this.typeOf(options[0], name);
    const types = new Set(options.map((option, index) => this.typeOf(option, `${name}${index + 1}`).name));
    if (types.has(ANY.name)) return ANY;
    const conversions = [...types].map((type) => `public static implicit operator ${name}(${type} value) => new ${name} { Value = value };`);
    this.classes.set(name, [...summary(description), ...block(`public sealed class ${name} : Choice`, conversions)]);
    return simple(name, `Choice<${name}>`);
  }

  /**
   * @param {string} name
   * @param {Member[]} members
   * @param {string} [about]
   */
  record(name, members, about) {
    const [fields, maps] = /** @type {string[][]} */ ([[], []]);
    for (const { name: key, required, schema } of members) {
      const field = pascal(key) === name ? `${name}Id` : pascal(key);
      const type = this.typeOf(schema, name + field);
      const isOptional = type.isStruct && (!required || isNullable(schema));
      const fallback = "default" in schema ? ` By default ${JSON.stringify(schema.default)}.` : "";
      const words = schema.enum ? ` One of: ${schema.enum.join(", ")}.` : "";
      fields.push(...summary(schema.description && schema.description + words + fallback));
      fields.push(`public ${type.name}${isOptional ? "?" : ""} ${field};`);
      maps.push(`fields.Field("${key}", ref ${field}, v => ${type.read("v")});`);
      if (!isNullable(schema)) continue;
      fields.push(...summary(`Sends null for ${field}.`), `public bool Clear${field};`);
      maps.push(`fields.Clear("${key}", Clear${field});`);
    }
    const body = [...fields, "", ...block("internal override void Map(Fields fields)", maps)];
    this.classes.set(name, [...summary(about), ...block(`public sealed partial class ${name} : Record`, body)]);
    return simple(name, `Record<${name}>`);
  }

  /** @param {Schema} method */
  method({ name, summary: about, params, result }) {
    const title = pascal(name);
    const type = params.length > 0 ? this.record(`${title}Params`, params).name : undefined;
    const needed = params.some((/** @type {Member} */ { required }) => required);
    const isEmpty = result.schema.properties && Object.keys(result.schema.properties).length === 0;
    const answer = isEmpty ? ANY : this.typeOf(result.schema, `${title}Result`);
    const head = `public Task${isEmpty ? "" : `<${answer.name}>`} ${title}Async(${type ? `${type} parameters${needed ? "" : " = null"}` : ""})`;
    return [...summary(about), `${head} =>`, `    Call("${name}", ${type ? "parameters" : "null"}, v => ${answer.read("v")});`];
  }

  /** What the mirror needs of State. */
  tables() {
    const tables = Object.entries(this.#schemas.State.properties).map(([key, schema]) => ({
      key,
      field: pascal(key),
      type: this.typeOf(schema, `State${pascal(key)}`).name,
    }));
    return block("public sealed partial class State", [
      ...block("internal static State Empty() => new State", tables.map(({ field, type }) => `${field} = new ${type}(),`)).map((line) => (line === "}" ? "};" : line)),
      "",
      ...block("internal void Put(string table, string id, object thing)", tables.map(({ key, field }) => `if (table == "${key}") Put(${field}, id, thing);`)),
    ]);
  }
}

/** @param {Schema} document */
export function csharp({ methods, components: { schemas, errors } }) {
  const generator = new Generator(schemas);
  Object.keys(schemas).forEach((key) => generator.named(key));
  const client = block("public sealed partial class Client", spaced(methods.map((/** @type {Schema} */ method) => generator.method(method))));
  const classes = [...generator.classes].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, lines]) => lines);
  return [
    "// <auto-generated>From the server's OpenRPC document, by `npm run types`. Do not edit.</auto-generated>",
    "using System.Collections.Generic;",
    "using System.Threading.Tasks;",
    "",
    ...block("namespace Switchback", spaced([client, constants("Reason", Object.keys(errors)), generator.tables(), ...classes])),
    "",
  ].join("\n");
}
