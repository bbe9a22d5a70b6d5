// What the routes `ranks` and `history` answer, as far as the page reads it.

/**
 * @typedef {object} PathRow
 * @property {string[]} path
 * @property {string} id
 * @property {boolean} waiting
 * @property {boolean} [sampled]
 * @property {boolean} [background]
 * @property {number} ranks
 * @property {number} saving
 * @property {number | null} imbalance
 * @property {number} mean
 * @property {number | null} median
 * @property {number | null} stddev
 * @property {number | null} min
 * @property {number} max
 * @property {number} [minRank]
 * @property {number} [maxRank]
 * @property {number} [outlierCount]
 * @property {number[]} [outliers]
 * @property {(number | null)[]} values with `grid`
 */

/**
 * @typedef {object} SlowRank
 * @property {number} rank
 * @property {string} host
 * @property {string[] | null} path
 * @property {string | null} id
 * @property {number} work
 * @property {number} meanWork
 * @property {number | null} imbalance
 * @property {number} medianWork
 */

/** @typedef {{rank: number, host: string}} Place */

/**
 * @typedef {object} Ranks
 * @property {string} metric
 * @property {string} unit
 * @property {number} rankCount
 * @property {boolean} reduced
 * @property {string[]} warnings
 * @property {"slow" | "balanced" | "unknown"} verdict
 * @property {string | null} reason
 * @property {number[]} slowRanks
 * @property {string} slowHost
 * @property {{ranks: number[], sinceMs: number, untilMs: number, ongoing: boolean, imbalance: number}[]} episodes
 * @property {SlowRank | null} slowRank
 * @property {number} pathCount
 * @property {PathRow[]} rows
 * @property {(Place & {value: number | null})[]} [values] with `path`
 * @property {Place[]} places with `grid`
 */

/** @typedef {{rank: number, peer: number | string | null, tag: number | string | null, communicator: string | null}} OpenCall */

/**
 * @typedef {object} WhereNow
 * @property {{path: string[], ranks: number[], stayedMs: number, sampled?: boolean, calls?: OpenCall[]}[]} groups
 * @property {{message: string} | null} holdup
 * @property {number[]} finishedRanks
 * @property {number[]} outsideRanks
 * @property {number[]} staleRanks
 */

/**
 * @typedef {object} History
 * @property {string} unit
 * @property {string | null} combine
 * @property {{startMs: number, endMs: number, value: number | null}[]} points
 */

export {};
