// The address names a metric as `metric=time&form=exclusive`; the API wants a column such as `time (inc)`.

/** @typedef {import("../tree/profile.js").ColumnHead} ColumnHead */

const STATISTIC = /^(count|sum|sqr|min|max|mean|stddev|numerator|denominator)\./;

/** @param {string} column */
export function baseName(column) {
  return column.replace(/ \((inc|exc)\)$/, "");
}

/**
 * Each metric once, whatever forms it has.
 *
 * @param {ColumnHead[]} columns
 * @returns {import("../widgets/controls.js").Options}
 */
export function metricOptions(columns) {
  const usable = columns.filter(
    ({ name, kind }) => /^(in|ex)clusive$/.test(kind) || (kind === "number" && !STATISTIC.test(name)),
  );
  const names = new Set(usable.map(({ name }) => baseName(name)));
  return [...names].map((name) => [name, name]);
}

/**
 * The name of a metric's column in a form, or in the other if it has only one.
 *
 * @param {ColumnHead[]} columns
 * @param {string} metric
 * @param {string} form
 */
export function columnName(columns, metric, form) {
  const forms = columns.filter(({ name }) => baseName(name) === baseName(metric));
  return (forms.find(({ kind }) => kind === form) ?? forms[0])?.name ?? metric;
}
