import { el, fill } from "../core/dom.js";
import { param, setParams } from "../core/router.js";
import { checkBox, searchBox } from "../widgets/bound.js";
import { menu, textBox } from "../widgets/controls.js";
import { notice } from "../widgets/states.js";

/**
 * The search box, which marks names in the page, and the box for a call-path query, which the server answers.
 *
 * @param {() => {name: string, column: string}} subject a region and a column of this job, for examples that work
 */
export function filterBar(subject) {
  const search = searchBox();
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
  const squash = checkBox("Squash", "squash", "Drop the callers that do not match, and merge equal siblings");
  const error = el("div", { id: "query-error", hidden: true });
  const examples = menu("Examples", () =>
    exampleQueries(subject()).map(([hint, text]) => ({ label: el("code", {}, text), hint, run: () => run(text) })),
  );
  return {
    element: el(
      "div",
      { class: "filter-bar" },
      el("div", { class: "row" }, search.element, query.element, squash.element, examples),
      error,
    ),
    showParams() {
      search.show();
      query.show(param("query"));
      squash.show();
      squash.element.hidden = !param("query");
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
