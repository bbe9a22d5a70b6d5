// One operation of the OpenAPI description.

import { el } from "../core/dom.js";
import { fieldList, prose, resolved, typeText } from "./schema.js";

/** @typedef {import("./schema.js").Part} Part */
/** @typedef {Part & {method: string, path: string}} Operation */

/** @param {string} method */
export function methodBadge(method) {
  return el(
    "span",
    { class: `badge method ${{ get: "good", delete: "danger" }[method] ?? "warning"}` },
    method.toUpperCase(),
  );
}

/**
 * @param {Part} description
 * @param {Operation} operation
 */
export function operationPage(description, operation) {
  const { method, path, summary } = operation;
  /** @type {Part[]} */
  const parameters = (operation.parameters ?? []).map((/** @type {Part} */ one) => resolved(description, one));
  const body = operation.requestBody && resolved(description, operation.requestBody);
  return [
    el("div", { class: "row" }, methodBadge(method), el("h1", { class: "wrap" }, path)),
    el("p", {}, prose(summary), ". ", prose(operation.description)),
    el("pre", { tabindex: 0, "aria-label": "Example" }, curlLine(operation, parameters)),
    parameters.length > 0 &&
      section("Parameters", el("table", { class: "data" }, el("tbody", {}, parameters.map(parameterRow)))),
    body && section("Body", el("p", {}, prose(body.description)), ...contents(description, body)),
    ...Object.entries(operation.responses).map(([status, given]) => {
      const response = resolved(description, given);
      const headers = Object.entries(response.headers ?? {}).map(([name, header]) =>
        el("p", {}, "Header ", el("code", {}, name), ": ", prose(header.description)),
      );
      return section(
        status === "default" ? "Any other status" : `Status ${status}`,
        el("p", {}, prose(response.description)),
        ...headers,
        ...contents(description, response),
      );
    }),
  ];
}

/**
 * @param {string} title
 * @param {...import("../core/dom.js").Child} children
 */
function section(title, ...children) {
  return el("section", { class: "stack" }, el("h2", {}, title), children);
}

/** @param {Part} parameter */
function parameterRow({ name, required, schema, description, in: place }) {
  const kind = [typeText(schema), place !== "query" && `in the ${place}`, required && "required"]
    .filter(Boolean)
    .join(", ");
  return el(
    "tr",
    {},
    el("td", {}, el("code", {}, name)),
    el("td", { class: "muted" }, kind),
    el("td", {}, prose(description)),
  );
}

/**
 * @param {Part} description
 * @param {Part} message a request's body or a response
 */
function contents(description, { content = {} }) {
  const types = Object.keys(content).map((type) => el("span", { class: "badge" }, type));
  const details = Object.values(content).flatMap(({ schema, example }) => [
    schema && fieldList(description, schema),
    example && el("pre", { tabindex: 0 }, JSON.stringify(example)),
  ]);
  return [types.length > 0 && el("div", { class: "toolbar" }, types), ...details];
}

/**
 * @param {Operation} operation
 * @param {Part[]} parameters
 */
function curlLine({ method, path, requestBody }, parameters) {
  const query = parameters
    .filter((one) => one.required && one.in === "query")
    .map(({ name }) => `${name}=${name.toUpperCase()}`);
  const url = new URL(`.${path.replaceAll(/\{(\w+)\}/g, (_, name) => name.toUpperCase())}`, document.baseURI);
  const verb = requestBody ? "--data-binary @FILE " : method === "get" ? "" : `-X ${method.toUpperCase()} `;
  return `curl ${verb}'${url}${query.length > 0 ? "?" : ""}${query.join("&")}'`;
}
