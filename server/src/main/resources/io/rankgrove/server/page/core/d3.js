// D3 comes from its WebJar as a script that sets a global. Modules import it from here.

import "../lib/d3.min.js";

/** @type {typeof import("d3")} */
export const d3 = /** @type {any} */ (globalThis).d3;
