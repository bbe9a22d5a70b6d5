import { jobPath, request } from "../core/api.js";
import { el, fill } from "../core/dom.js";
import { counted } from "../core/format.js";
import { link } from "../core/router.js";
import { notice } from "../widgets/states.js";

/**
 * Makes a new job of the files that are chosen, or dropped on `target`, and goes to it.
 *
 * @param {HTMLElement} target
 * @param {() => string[]} takenNames
 * @param {AbortSignal} signal
 */
export function acceptProfiles(target, takenNames, signal) {
  const picker = el("input", {
    type: "file",
    multiple: true,
    hidden: true,
    onchange: () => send([...(picker.files ?? [])]),
  });
  const status = el("div", { role: "status" });
  const element = el("div", { hidden: true }, picker, status);
  target.addEventListener("dragover", (event) => {
    event.preventDefault();
    target.classList.add("dropping");
  });
  target.addEventListener("dragleave", () => target.classList.remove("dropping"));
  target.addEventListener("drop", (event) => {
    event.preventDefault();
    target.classList.remove("dropping");
    send([...(event.dataTransfer?.files ?? [])]);
  });
  return { element, choose: () => picker.click() };

  /** @param {File[]} files */
  async function send(files) {
    if (files.length === 0) return;
    const job = freeName(files[0].name, takenNames());
    const body = new FormData();
    for (const file of files) body.append("file", file);
    picker.value = "";
    element.hidden = false;
    fill(
      status,
      el(
        "div",
        { class: "row" },
        el("div", { class: "spinner" }),
        `Reading ${counted(files.length, "file")} into the job ${job}…`,
      ),
    );
    try {
      const reply = await request(jobPath(job, "profiles"), { wait: true }, { method: "POST", body });
      /** @type {{pending: number, rejections: {message: string}[]}} */
      const { pending, rejections } = await reply.json();
      if (rejections.length > 0) fill(status, notice(rejections[0].message, "danger"));
      else if (pending > 0)
        fill(status, notice(`the files are stored, and the job ${job} appears once they are merged`));
      else if (!signal.aborted) location.hash = link("profile", {}, job);
    } catch (error) {
      fill(status, notice(error, "danger"));
    }
  }
}

/**
 * Files sent to an existing job would be added to its numbers, and under a name that has runs they would be its latest.
 *
 * @param {string} fileName
 * @param {string[]} taken
 */
function freeName(fileName, taken) {
  const stem =
    fileName
      .replace(/(\.\w+)?(\.gz)?$/, "")
      .replace(/[^\p{L}\p{N}_-]+/gu, "-")
      .slice(0, 100) || "profile";
  let name = stem;
  for (let copy = 2; taken.some((job) => job.split("@")[0] === name); copy++) name = `${stem}-${copy}`;
  return name;
}
