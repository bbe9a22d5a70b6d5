import { pausedCopy, request, withOption } from "../core/api.js";
import { el } from "../core/dom.js";
import { menu } from "./controls.js";
import { showDialog } from "./dialog.js";
import { sentence } from "./states.js";

/** @typedef {[format: string, extension: string, hint: string][]} Formats */

/** @type {Formats} */
export const REPORT_FORMATS = [
  ["csv", "csv", "For a spreadsheet"],
  ["parquet", "parquet", "For DuckDB, pandas or Spark"],
  ["json", "json", "Every digit"],
  ["table", "txt", "As the command prints it"],
];

const NEWER_THAN_SHOWN =
  "this paused job could not be copied, so the file would have newer numbers than the screen; " +
  "press Resume and download again";

/**
 * Offers the current view as a file. It is fetched, since a link could not carry the token.
 *
 * @param {Formats} formats
 * @param {(format: string) => {name: string, path: string, query: import("../core/api.js").Query}} current
 */
export function downloadMenu(formats, current) {
  return menu("Download", () =>
    formats.map(([format, extension, hint]) => ({
      label: format,
      hint,
      run: () => save(format, extension).catch(explain),
    })),
  );

  /**
   * @param {string} format
   * @param {string} extension
   */
  async function save(format, extension) {
    const { name, path, query } = current(format);
    if ((await pausedCopy(path)) === null) throw new Error(NEWER_THAN_SHOWN);
    await saveFile(`${name.replace(/@(?=$|-)/, "")}.${extension}`, path, withOption(query, "format", format));
  }
}

/**
 * @param {string} fileName
 * @param {string} path
 * @param {import("../core/api.js").Query} [query]
 */
export async function saveFile(fileName, path, query) {
  const href = URL.createObjectURL(await (await request(path, query)).blob());
  el("a", { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}

/** @param {unknown} error */
function explain(error) {
  showDialog("The download failed", el("p", { class: "wrap" }, sentence(error)));
}
