// Arranges an object's printed entries: on one line, in columns, or one to a line.

const { Math, Number, indexOf, join, map, push, repeat } = require("runtime/intrinsics");
const { stripColors } = require("runtime/inspect/colors");
const { displayWidth } = require("runtime/inspect/width");

/** @import { Printer } from "runtime/inspect/inspect" */
/** @import { Shape } from "runtime/inspect/objects" */

const { floor, max, min, round, sqrt } = Math;

/** Lists with more entries than this may be set in columns. */
const FEW_ENTRIES = 6;
const MOST_COLUMNS = 15;
/** How much taller than wide a character is. A block of columns aims to look square. */
const CHARACTER_ASPECT = 2.5;

/** @type {(printer: Printer, entries: string[], taken: number, base: string) => boolean} */
function fitsOnLine({ options }, entries, taken, base) {
  let length = taken + entries.length;
  if (length + entries.length > options.breakLength || indexOf(base, "\n") >= 0) return false;
  for (const entry of entries) length += (options.colors ? stripColors(entry) : entry).length;
  return length <= options.breakLength;
}

/** @type {(printer: Printer, widths: number[], entryCount: number) => number} */
function columnCount({ options, indentation }, widths, entryCount) {
  let total = 0;
  let widest = 0;
  for (const width of widths) {
    total += width + 2;
    widest = max(widest, width);
  }
  const cell = widest + 2;
  const isUneven = total / cell <= 5 && widest > 6;
  if (cell * 3 + indentation >= options.breakLength || isUneven) return 1;

  // Short entries among long ones make the average column narrower than the widest.
  const typicalCell = max(cell - 3 - sqrt(cell - total / entryCount), 1);
  return min(
    round(sqrt(CHARACTER_ASPECT * typicalCell * widths.length) / typicalCell),
    floor((options.breakLength - indentation) / cell),
    Number(options.compact) * 4,
    MOST_COLUMNS,
  );
}

/**
 * Returns rows in place of entries. Numbers are aligned to the right.
 * @type {(printer: Printer, entries: string[], list: ArrayLike<unknown>) => string[]}
 */
function setInColumns(printer, entries, list) {
  // "... 5 more items" keeps a row of its own.
  const count = entries.length > printer.maxEntries ? entries.length - 1 : entries.length;
  const widths = map(entries, displayWidth);
  widths.length = count;
  const columns = columnCount(printer, widths, entries.length);
  if (!(columns > 1)) return entries;

  /** @type {number[]} */
  const columnWidths = [];
  for (let i = 0; i < count; i++) columnWidths[i % columns] = max(columnWidths[i % columns] ?? 0, widths[i]);
  let isNumeric = true;
  for (let i = 0; i < entries.length; i++)
    isNumeric &&= typeof list[i] === "number" || typeof list[i] === "bigint";

  /** @type {string[]} */
  const rows = [];
  for (let start = 0; start < count; start += columns) {
    const end = min(start + columns, count);
    let row = "";
    for (let i = start; i < end; i++) {
      const padding = repeat(" ", columnWidths[i - start] - widths[i]);
      if (isNumeric) row += i === end - 1 ? padding + entries[i] : `${padding}${entries[i]}, `;
      else row += i === end - 1 ? entries[i] : `${entries[i]}, ${padding}`;
    }
    push(rows, row);
  }
  if (count < entries.length) push(rows, entries[count]);
  return rows;
}

/**
 * `compact: true`, the layout of Node before version 12.
 * @type {(printer: Printer, entries: string[], shape: Shape) => string}
 */
function arrangeTightly(printer, entries, { base, open, close }) {
  const lead = base ? `${open} ${base}` : open;
  if (fitsOnLine(printer, entries, 0, base)) return `${lead} ${join(entries, ", ")} ${close}`;
  const newLine = `\n${repeat(" ", printer.indentation + 2)}`;
  return `${lead}${lead.length === 1 ? " " : newLine}${join(entries, `,${newLine}`)} ${close}`;
}

/** @type {(printer: Printer, entries: string[], shape: Shape) => string} */
function arrange(printer, entries, shape) {
  const { compact } = printer.options;
  if (compact === true) return arrangeTightly(printer, entries, shape);

  const { base, open, close, list } = shape;
  const lead = base ? `${base} ${open}` : open;
  let rows = entries;
  if (compact && compact >= 1) {
    if (list && entries.length > FEW_ENTRIES) rows = setInColumns(printer, entries, list);
    const isInnermost = printer.lastOpenedLevel - printer.level < compact;
    const taken = entries.length + printer.indentation + open.length + base.length + 10;
    if (isInnermost && rows.length === entries.length && fitsOnLine(printer, rows, taken, base)) {
      const line = join(rows, ", ");
      if (indexOf(line, "\n") < 0) return `${lead} ${line} ${close}`;
    }
  }
  const newLine = `\n${repeat(" ", printer.indentation)}`;
  return `${lead}${newLine}  ${join(rows, `,${newLine}  `)}${newLine}${close}`;
}

module.exports = { arrange };
