import { ApiError, jobPath, request } from "../core/api.js";
import { el, fill } from "../core/dom.js";
import { counted } from "../core/format.js";
import { link } from "../core/router.js";
import { showDialog } from "../widgets/dialog.js";
import { notice } from "../widgets/states.js";
import { chosenRuns, droppedRuns, partsOf } from "./chosen-files.js";

/** @typedef {import("./chosen-files.js").Run} Run */

const MOST_FILES = 1000;

/**
 * Makes a new job of each run that is chosen, or dropped on `target`. If it is the only one, it goes there.
 *
 * @param {HTMLElement} target
 * @param {() => void} added
 * @param {AbortSignal} signal
 */
export function acceptProfiles(target, added, signal) {
  const element = el("div", { class: "stack uploads", role: "status" });
  let underWay = 0;
  acceptDrops(target, send);
  return { element, choose: () => chooseFiles(send) };

  /**
   * @param {Run[] | Promise<Run[]>} chosen
   * @param {string} [name]
   */
  async function send(chosen, name) {
    if (underWay++ === 0) fill(element);
    try {
      const runs = await chosen;
      const lines = runs.map((run) => element.appendChild(el("div", {}, progress(run))));
      for (const [i, run] of runs.entries()) await sendRun(run, name || suggestedName(run), lines[i]);
    } catch (error) {
      element.append(notice(`the browser cannot read the files: ${/** @type {Error} */ (error).message}`, "danger"));
    }
    underWay--;
  }

  /**
   * @param {Run} run
   * @param {string} name
   * @param {HTMLElement} line tells what became of it
   */
  async function sendRun(run, name, line) {
    try {
      const { job, pending, rejections } = await post(run, name);
      const address = link("profile", {}, job);
      added();
      if (rejections.length > 0) fill(line, notice(`${job}: ${rejections[0].message}`, "danger"));
      else if (pending > 0) fill(line, notice(`the files are stored, and the job ${job} appears once they are merged`));
      else if (element.children.length === 1 && underWay === 1 && !signal.aborted) location.assign(address);
      else fill(line, "Added ", el("a", { href: address }, job));
    } catch (error) {
      const apart = partsOf(run);
      const mayBeRuns = apart.length > 1 && (!(error instanceof ApiError) || [400, 413].includes(error.status));
      const offer = el(
        "button",
        { type: "button", onclick: () => send(apart) },
        `Add each ${apart[0]?.folder ? "subfolder" : "file"} as a job`,
      );
      fill(line, notice(error, "danger"), mayBeRuns && offer);
    }
  }
}

/**
 * The server allots the name, so that the files are never added to another job.
 *
 * @param {Run} run
 * @param {string} name
 * @returns {Promise<{job: string, pending: number, rejections: {message: string}[]}>}
 */
async function post({ folder, files }, name) {
  if (files.length === 0)
    throw new Error(`the folder ${folder} has no files; choose the one that holds a run's profiles`);
  if (files.length > MOST_FILES)
    throw new Error(`an upload takes ${counted(MOST_FILES, "file")} at most; send these with 'rankgrove ingest'`);
  const body = new FormData();
  for (const [path, file] of files) body.append("file", file, path);
  const query = { new: true, folder, wait: true };
  return (await request(jobPath(name, "profiles"), query, { method: "POST", body })).json();
}

/** @param {Run} run */
function suggestedName({ folder, files }) {
  const stem = folder || files[0][1].name.replace(/(\.\w+)?(\.gz)?$/, "");
  return stem.replace(/[^\p{L}\p{N}_-]+/gu, "-").slice(0, 100) || "profile";
}

/** @param {Run} run */
function progress(run) {
  const text = `Reading ${counted(run.files.length, "file")} of ${suggestedName(run)}…`;
  return el("div", { class: "row" }, el("div", { class: "spinner" }), text);
}

/**
 * @param {HTMLElement} target
 * @param {(runs: Promise<Run[]>) => void} take
 */
function acceptDrops(target, take) {
  target.addEventListener("dragover", (event) => {
    event.preventDefault();
    target.classList.add("dropping");
  });
  target.addEventListener("dragleave", () => target.classList.remove("dropping"));
  target.addEventListener("drop", (event) => {
    event.preventDefault();
    target.classList.remove("dropping");
    if (event.dataTransfer) take(droppedRuns(event.dataTransfer));
  });
}

/** @param {(runs: Run[] | Promise<Run[]>, name: string) => void} send */
function chooseFiles(send) {
  const name = el("input", { placeholder: "as the file or folder", spellcheck: "false", maxlength: 190 });
  const take = (/** @type {Run[] | Promise<Run[]>} */ runs) => {
    dialog.close();
    send(runs, name.value.trim());
  };
  /** @type {(label: string, kind: import("../core/dom.js").Attributes) => HTMLElement[]} */
  const chooser = (label, kind) => {
    const onchange = () => take(chosenRuns([...(input.files ?? [])]));
    const input = el("input", { type: "file", hidden: true, ...kind, onchange });
    return [el("button", { type: "button", class: "primary", onclick: () => input.click() }, label), input];
  };
  // Enter would close the dialog.
  name.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  const dialog = showDialog(
    "Add a profile",
    el(
      "div",
      { class: "stack" },
      el("label", { class: "stack labelled" }, "Name of the job", name),
      el(
        "p",
        { class: "muted" },
        "A name that is taken gets a number. Choose or drop the files of one run, or a saved job.",
      ),
      el(
        "div",
        { class: "row" },
        chooser("Choose files…", { multiple: true }),
        chooser("Choose a folder…", { webkitdirectory: true }),
      ),
    ),
  );
  acceptDrops(dialog, take);
}
