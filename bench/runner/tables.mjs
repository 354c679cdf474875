// Prints results as Markdown. Each field of a result that is a number, a text or a boolean is a column.

import { geometricMean, median } from "./statistics.mjs";

/** @typedef {{ subject: string, side: string, [field: string]: any }} Row */

const HEADING = ["subject", "side", "seed", "build"];

/** With three digits or more. It is empty for what was not measured. @param {number} value */
export function number(value) {
  if (!Number.isFinite(value)) return value === Infinity ? "never" : "";
  return value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 2 : value < 100 ? 1 : 0 });
}

/** Numbers give their average and range, and booleans how many are true. @param {unknown[]} values */
export function cell(values, average = median, hasRange = true) {
  const known = values.filter((value) => value != null);
  if (known.length > 0 && known.every((value) => typeof value === "boolean")) {
    return values.length === 1 ? (known[0] ? "yes" : "**no**") : `${known.filter(Boolean).length} of ${values.length}`;
  }
  const numbers = known.filter((value) => typeof value === "number");
  // What a tool printed must not break the table.
  if (numbers.length === 0) return hasRange ? [...new Set(known)].join("; ").replace(/[|\p{Cc}]/gu, " ") : "";
  const [least, most] = [Math.min(...numbers), Math.max(...numbers)].map(number);
  const notes = [hasRange && least !== most && `${least}–${most}`, numbers.length < values.length && `of ${numbers.length}`].filter(Boolean);
  return number(average(numbers)) + (notes.length > 0 ? ` (${notes.join(", ")})` : "");
}

/** @param {Row[]} results */
const fieldsOf = (results) => [...new Set(results.flatMap(Object.keys))].filter((field) =>
  !HEADING.includes(field) && results.some((result) => ["number", "string", "boolean"].includes(typeof result[field])));

/** One result in a line. @param {Row} result */
export const figuresOf = (result) => fieldsOf([result]).map((field) => `${field}: ${cell([result[field]]).slice(0, 100)}`).join(", ");

/** In the order of their first items. @template T @param {T[]} items @param {(item: T) => string} keyOf */
export const groups = (items, keyOf) => [...new Set(items.map(keyOf))].map((key) => items.filter((item) => keyOf(item) === key));

/** @param {string[]} columns @param {(string | number)[][]} rows */
export function table(columns, rows) {
  const rule = columns.map((_, index) => (rows.some((row) => /^\d/.test(String(row[index]))) ? "---:" : "---"));
  if (rows.length > 0) console.log([columns, rule, ...rows].map((row) => `| ${row.join(" | ")} |\n`).join(""));
}

/**
 * Prints a row for each subject and side, over all rounds.
 * @template {Row} Result
 * @param {string} title Of the first column.
 * @param {Result[]} results
 * @param {Record<string, [combine: (numbers: number[]) => number, isAmong?: (result: Result) => boolean]>} totals More rows, by name.
 */
export function report(title, results, totals = {}) {
  const [fields, sides] = [fieldsOf(results), [...new Set(results.map(({ side }) => side))]];
  /** @type {(name: string, some: Result[], combine?: (numbers: number[]) => number) => string[][]} */
  const rows = (name, some, combine) => sides.flatMap((side) => {
    const own = some.filter((result) => result.side === side);
    const cells = fields.map((field) => cell(own.map((result) => result[field]), combine, !combine));
    return own.length > 0 ? [[name, ...(sides.length > 1 ? [side] : []), ...cells]] : [];
  });
  table([title, ...(sides.length > 1 ? ["side"] : []), ...fields], [
    ...groups(results, ({ subject }) => subject).flatMap((some) => rows(some[0].subject, some)),
    ...Object.entries(totals).flatMap(([name, [combine, isAmong]]) => rows(name, results.filter(isAmong ?? Boolean), combine)),
  ]);
}

/** For each field and subject, the medians and ranges of statewalk and of --against. @param {Row[]} results @param {string[]} fields */
export const compareSides = (results, fields) => fields.flatMap((field) => {
  /** @type {number[]} */
  const ratios = [];
  const rows = groups(results.filter((result) => result[field] != null), ({ subject }) => subject).map((some) => {
    const [ours, theirs] = ["statewalk", "against"].map((side) => some.filter((result) => result.side === side).map((result) => result[field]));
    const ratio = median(ours) / median(theirs);
    if (ratio > 0 && ratio < Infinity) ratios.push(ratio);
    const overlap = Math.min(...ours) <= Math.max(...theirs) && Math.min(...theirs) <= Math.max(...ours);
    const hasRanges = ours.length > 1 && theirs.length > 1;
    return [field, some[0].subject, cell(ours), cell(theirs), ratio < Infinity ? number(ratio) : "", hasRanges ? cell([overlap]) : ""];
  });
  return ratios.length > 1 ? [...rows, [field, `geometric mean of ${ratios.length}`, "", "", number(geometricMean(ratios)), ""]] : rows;
});

/** Prints that comparison, if there is a second binary. @param {Row[]} results @param {string[]} fields */
export function sideBySide(results, fields) {
  if (!results.some(({ side }) => side === "against")) return;
  table(["measure", "subject", "statewalk", "against", "ratio", "ranges overlap"], compareSides(results, fields));
}
