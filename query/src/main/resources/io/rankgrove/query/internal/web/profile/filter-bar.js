import { el, fill } from "../core/dom.js";
import { param, setParams } from "../core/router.js";
import { menu, textBox } from "../widgets/controls.js";
import { notice } from "../widgets/states.js";

const TYPING_MS = 120;

/**
 * The search box, which marks names in the page, and the box for a call-path query, which the server answers.
 *
 * @param {() => {name: string, column: string}} subject a region and a column of this job, for examples that work
 */
export function filterBar(subject) {
  let typing = 0;
  const searchNow = () => search.element.isConnected && setParams({ search: search.element.value }, { replace: true });
  const oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(searchNow, TYPING_MS);
  };
  const search = textBox(
    {
      type: "search",
      class: "search",
      placeholder: "Search names  ( / )",
      "aria-label": "Search",
      "aria-keyshortcuts": "/",
      oninput,
    },
    searchNow,
  );
  const query = textBox(
    {
      type: "search",
      class: "query",
      placeholder: 'Call-path query, such as MATCH (p)->(*) WHERE p.name = "solve"',
      "aria-label": "Call-path query",
      "aria-keyshortcuts": "q",
      "aria-describedby": "query-error",
      onsearch: () => run(query.element.value.trim()),
    },
    run,
  );
  const squash = el("input", { type: "checkbox", onchange: () => setParams({ squash: squash.checked ? 1 : null }) });
  const squashField = el(
    "label",
    { class: "field", title: "Drop the callers that do not match, and merge equal siblings" },
    squash,
    "Squash",
  );
  const error = el("div", { id: "query-error", hidden: true });
  const examples = menu("Examples", () =>
    exampleQueries(subject()).map(([hint, text]) => ({ label: el("code", {}, text), hint, run: () => run(text) })),
  );
  return {
    element: el(
      "div",
      { class: "filter-bar" },
      el("div", { class: "row" }, search.element, query.element, squashField, examples),
      error,
    ),
    showParams() {
      search.show(param("search"));
      query.show(param("query"));
      squash.checked = Boolean(param("squash"));
      squashField.hidden = !param("query");
    },
    /** @param {Error | null} refusal */
    showError(refusal) {
      query.element.ariaInvalid = String(refusal !== null);
      fill(error, refusal && notice(refusal, "danger")).hidden = !refusal;
    },
  };
}

/** @param {string} query */
function run(query) {
  setParams({ query });
}

/** @param {{name: string, column: string}} subject */
function exampleQueries({ name, column }) {
  const region = JSON.stringify(name);
  return [
    ["A subtree", `MATCH (p)->(*) WHERE p.name = ${region}`],
    ["All but MPI", 'MATCH (p) WHERE NOT p.name STARTS WITH "MPI_"'],
    ["Who calls MPI", 'MATCH (p)->(q) WHERE q.name STARTS WITH "MPI_"'],
    ["Costly leaves", `MATCH (p) WHERE p IS LEAF AND p.${JSON.stringify(column)} > 1`],
    ["Object dialect", '[{"depth": 0}, "."]'],
  ];
}
