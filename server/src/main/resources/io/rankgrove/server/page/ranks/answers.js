// What the routes `ranks`, `loads` and `history` answer, as far as the page reads it.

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
 * @property {number} waiting
 * @property {number} meanWaiting
 */

/** @typedef {{rank: number, host: string}} Place */
/** @typedef {{sinceMs: number, untilMs: number}} Covered */
/** @typedef {Covered & {ranks: number[], host: string, ongoing: boolean, imbalance: number, path: string[]}} Episode */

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
 * @property {Episode[]} episodes
 * @property {(Place & {timeMs: number, message: string}) | null} failure
 * @property {string} [state] of a job on a server
 * @property {Covered} [stretch]
 * @property {SlowRank | null} slowRank
 * @property {number} pathCount
 * @property {PathRow[]} rows
 * @property {(Place & {value: number | null})[]} [values] with `path`
 * @property {Place[]} places with `grid`
 */

/** @typedef {{rank: number, peer: number | string | null, tag: number | string | null, communicator: string | null}} OpenCall */

/** @typedef {{path: string[], ranks: number[], stayedMs: number, sampled?: boolean, calls?: OpenCall[]}} Group */
/** @typedef {{kind: string, ranks: number[], path: string[], lastedMs: number, message: string}} Holdup */

/**
 * @typedef {object} WhereNow
 * @property {Group[]} groups
 * @property {Holdup | null} holdup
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

/**
 * @typedef {object} LoadRow
 * @property {number} rank
 * @property {number} [lastRank] where ranks share the row
 * @property {number[]} [busiest] the rank whose seconds each window has then
 * @property {string} host
 * @property {number} mergedUntilMs
 * @property {boolean} finished
 * @property {(number | null)[]} work
 * @property {(number | null)[]} waiting
 * @property {(number | null)[]} mixed
 */

/**
 * @typedef {object} Loads
 * @property {{startMs: number, endMs: number, medianWork: number | null}[]} windows
 * @property {LoadRow[]} ranks
 */

export {};
