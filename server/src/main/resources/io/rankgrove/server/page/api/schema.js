// Shows JSON schemas of the OpenAPI description.

import { el } from "../core/dom.js";

/** @typedef {Record<string, any>} Part any object of the description */

/**
 * Follows a `$ref`. What stands beside it wins.
 *
 * @param {Part} description
 * @param {Part} part
 * @returns {Part}
 */
export function resolved(description, { $ref, ...own }) {
  return {
    ...$ref
      ?.split("/")
      .slice(1)
      .reduce((/** @type {Part} */ at, /** @type {string} */ key) => at[key], description),
    ...own,
  };
}

/**
 * Text in which backticks mark code.
 *
 * @param {string} [text]
 */
export function prose(text = "") {
  return text.split("`").map((piece, i) => (i % 2 ? el("code", {}, piece) : piece));
}

/**
 * Such as `array of Job`.
 *
 * @param {Part} schema
 * @returns {string}
 */
export function typeText(schema = {}) {
  const { $ref, anyOf, allOf, items, type = "any" } = schema;
  if ($ref) return $ref.split("/").pop();
  if (anyOf || allOf) return (anyOf ?? allOf).map(typeText).join(anyOf ? " or " : " and ");
  if (schema.enum) return schema.enum.map(String).join(" | ");
  return [type]
    .flat()
    .map((name) => (name === "array" && items ? `array of ${typeText(items)}` : name))
    .join(" or ");
}

/**
 * A line for each field. One that has fields of its own opens to show them, which are made only
 * then, since a schema may contain itself.
 *
 * @param {Part} description
 * @param {Part} schema
 * @returns {HTMLElement | false}
 */
export function fieldList(description, schema) {
  const fields = fieldsOf(description, schema);
  const lines = fields.map(([name, field]) => {
    const words = [
      el("code", {}, name),
      el("span", { class: "muted" }, typeText(field)),
      el("span", {}, prose(resolved(description, field).description)),
    ];
    if (fieldsOf(description, field).length === 0) return el("div", { class: "schema-field" }, words);
    const inner = el("details", {}, el("summary", { class: "schema-field" }, words));
    inner.addEventListener("toggle", () => inner.append(fieldList(description, field) || ""), { once: true });
    return inner;
  });
  return lines.length > 0 && el("div", { class: "schema" }, lines);
}

/**
 * @param {Part} description
 * @param {Part} schema
 * @returns {[string, Part][]}
 */
function fieldsOf(description, schema) {
  const { properties = {}, patternProperties = {}, items, allOf = [], anyOf = [] } = resolved(description, schema);
  const inner = [...allOf, ...anyOf, ...(items ? [items] : [])].flatMap((part) => fieldsOf(description, part));
  return [...inner, ...Object.entries(properties), ...Object.entries(patternProperties)];
}
