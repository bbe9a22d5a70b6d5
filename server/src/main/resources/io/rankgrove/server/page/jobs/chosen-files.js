// Sorts what the user has dropped or chosen into runs: one for each folder, and one for the loose files.

/** @typedef {{folder: string, files: [path: string, file: File][]}} Run `folder` is empty for loose files */

/** A run's files lie in its folder or in one below, as TAU's do. Deeper ones are sources and the like. */
const DEPTH = 2;

/**
 * @param {DataTransfer} transfer readable only until the drop's listener has returned
 * @returns {Promise<Run[]>}
 */
export async function droppedRuns(transfer) {
  const items = [...transfer.items]
    .filter(({ kind }) => kind === "file")
    .map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const loose = items.flatMap(({ entry, file }) => (file && !entry?.isDirectory ? [file] : []));
  const folders = items.flatMap(({ entry }) => (entry?.isDirectory ? [entry] : []));
  const runs = folders.map(async (entry) => ({ folder: entry.name, files: await filesIn(entry, "", DEPTH) }));
  return [...chosenRuns(loose), ...(await Promise.all(runs))];
}

/**
 * @param {File[]} files of a file input, which may have chosen a folder
 * @returns {Run[]}
 */
export function chosenRuns(files) {
  if (files.length === 0) return [];
  const [folder] = files[0].webkitRelativePath.split("/");
  /** @type {Run["files"]} */
  const all = files.map((file) => [folder ? file.webkitRelativePath.slice(folder.length + 1) : file.name, file]);
  return [
    { folder, files: all.filter(([path]) => path.split("/").length <= DEPTH && !/(^|\/)\./.test(folder && path)) },
  ];
}

/**
 * What may be runs of their own, if the files are not one: each subfolder, or else each file.
 *
 * @param {Run} run
 * @returns {Run[]}
 */
export function partsOf({ files }) {
  const inSubfolders = files.filter(([path]) => path.includes("/"));
  if (inSubfolders.length === 0) return files.map((file) => ({ folder: "", files: [file] }));
  return [...new Set(inSubfolders.map(([path]) => path.split("/")[0]))].map((folder) => ({
    folder,
    files: inSubfolders.filter(([path]) => path.startsWith(`${folder}/`)).map(([, file]) => [file.name, file]),
  }));
}

/**
 * @param {FileSystemEntry} folder
 * @param {string} prefix
 * @param {number} depth
 */
async function filesIn(folder, prefix, depth) {
  /** @type {Run["files"]} */
  const files = [];
  for (const entry of await entriesOf(/** @type {FileSystemDirectoryEntry} */ (folder))) {
    if (entry.name.startsWith(".")) continue;
    if (entry.isFile) {
      const file = await new Promise((resolve, reject) =>
        /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
      );
      files.push([prefix + entry.name, file]);
    } else if (depth > 1) {
      files.push(...(await filesIn(entry, `${prefix}${entry.name}/`, depth - 1)));
    }
  }
  return files;
}

/** @param {FileSystemDirectoryEntry} folder */
async function entriesOf(folder) {
  const reader = folder.createReader();
  /** @type {FileSystemEntry[]} */
  const entries = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return entries;
    entries.push(...batch);
  }
}
