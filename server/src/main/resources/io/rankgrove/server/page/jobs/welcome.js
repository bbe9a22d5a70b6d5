import { el } from "../core/dom.js";

/**
 * What a server without jobs shows.
 *
 * @param {() => void} chooseFiles
 */
export function welcome(chooseFiles) {
  const server = new URL(".", document.baseURI).href.slice(0, -1);
  const ways = [
    [
      "Send a profile",
      "From timemory, Caliper, TAU, Cube, HPCToolkit, pprof and more.",
      `export RANKGROVE_SERVER=${server}\nrankgrove ingest --job run1 wall.json`,
    ],
    [
      "Or with curl alone",
      "The format is found from the content.",
      `curl --data-binary @wall.json \\\n  ${server}/api/v1/jobs/run1/profiles`,
    ],
    [
      "Follow a running program",
      "One that records with the C, Python or Java client.",
      `export RANKGROVE_SERVER=${server}\nRANKGROVE_SPOOL=spool mpirun -n 8 ./app &\nrankgrove watch spool`,
    ],
    ["Look around first", "Starts a server with a live job and a few finished runs.", "rankgrove serve --demo"],
  ];
  return el(
    "div",
    { class: "stack welcome" },
    el("h1", {}, "No jobs yet"),
    el("p", { class: "muted" }, "A job appears here as soon as its first data arrives."),
    el(
      "button",
      { type: "button", class: "drop-zone", onclick: chooseFiles },
      el("strong", {}, "Drop a profile here"),
      el("span", { class: "muted" }, "or click to choose the files or the folder of one run"),
    ),
    el(
      "div",
      { class: "ways" },
      ways.map(([title, text, command]) =>
        el(
          "section",
          { class: "card padded" },
          el("h2", {}, title),
          el("p", { class: "muted" }, text),
          el("pre", {}, command),
        ),
      ),
    ),
  );
}
