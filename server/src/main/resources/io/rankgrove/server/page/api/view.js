// The OpenAPI description, to read.

import { getJson } from "../core/api.js";
import { el, fill, spacer } from "../core/dom.js";
import { link, param } from "../core/router.js";
import { searchBox } from "../widgets/bound.js";
import { downloadMenu } from "../widgets/download.js";
import { Panel } from "../widgets/panel.js";
import { emptyState } from "../widgets/states.js";
import { methodBadge, operationPage } from "./operation.js";
import { prose } from "./schema.js";

/** @typedef {import("./schema.js").Part} Part */
/** @typedef {import("./operation.js").Operation} Operation */

const DOCUMENT = "openapi.json";
const METHODS = ["get", "post", "put", "patch", "delete"];
const FIRST_SHOWN = "listJobs";

/**
 * @param {HTMLElement} root
 * @param {import("../shell/views.js").Context} context
 */
export function mount(root, { signal, onParams }) {
  const about = el("span", { class: "muted" });
  const search = searchBox("Search routes");
  const download = downloadMenu([["json", "json", "OpenAPI 3.1"]], () => ({
    name: "rankgrove-openapi",
    path: DOCUMENT,
    query: {},
  }));
  const list = el("nav", { class: "routes", "aria-label": "Routes" });
  const page = el("article", { class: "card operation", tabindex: 0 });
  const panel = new Panel(signal);
  panel.body.append(
    el("div", { class: "split api" }, el("div", { class: "card" }, el("header", {}, search.element), list), page),
  );
  root.append(
    el("div", { class: "row" }, el("h1", { class: "api-title" }, "HTTP API"), about, spacer(), download),
    panel.element,
  );

  /** @param {Part} description */
  function show(description) {
    const operations = operationsOf(description);
    const entries = operations.map(({ method, path, summary }) =>
      el(
        "a",
        {},
        methodBadge(method),
        el("span", { class: "clip" }, path),
        el("span", { class: "muted clip" }, summary),
      ),
    );
    const nothing = emptyState("No route matches");
    fill(list, entries, nothing);
    fill(
      about,
      prose(description.info.description),
      " A token, if the server has one, goes in ",
      el("code", {}, "Authorization: Bearer"),
      ".",
    );
    let shown = "";
    onParams(() => {
      const wanted = param("operation") || FIRST_SHOWN;
      search.show();
      operations.forEach((operation, i) => {
        entries[i].href = link("api", { operation: operation.operationId, search: param("search") });
        entries[i].ariaCurrent = operation.operationId === wanted ? "page" : null;
        entries[i].hidden = !JSON.stringify(operation).toLowerCase().includes(param("search").trim().toLowerCase());
      });
      nothing.hidden = entries.some((entry) => !entry.hidden);
      if (wanted === shown) return;
      shown = wanted;
      const operation = operations.find(({ operationId }) => operationId === wanted);
      fill(
        page,
        operation
          ? operationPage(description, operation)
          : emptyState("There is no such operation", "Choose a route from the list."),
      ).scrollTop = 0;
    });
  }

  panel.load((asking) => getJson(DOCUMENT, {}, asking), show);
}

/**
 * @param {Part} description
 * @returns {Operation[]}
 */
function operationsOf({ paths }) {
  return Object.entries(paths).flatMap(([path, item]) =>
    METHODS.filter((method) => item[method]).map((method) => ({
      ...item[method],
      method,
      path,
      parameters: [...(item.parameters ?? []), ...(item[method].parameters ?? [])],
    })),
  );
}
