// `console.table`, drawn as Node draws it.

const { classOf } = require("runtime/native");
const {
  Math,
  Object,
  create,
  hasOwn,
  isArray,
  join,
  keys,
  map,
  push,
  repeat,
} = require("runtime/intrinsics");
const { inspect } = require("runtime/inspect/inspect");
const { displayWidth } = require("runtime/inspect/width");

/** @import { Options } from "runtime/inspect/format" */

/** @typedef {{ title: string, cells: string[] }} Column A cell may be missing. */

/** @type {(value: unknown, options: Options) => string} */
function formatCell(value, options) {
  const isBig = typeof value === "object" && value !== null && !isArray(value) && keys(value).length > 2;
  return inspect(value, { depth: isBig ? -1 : 0, maxArrayLength: 3, breakLength: Infinity, ...options });
}

/** @type {(collection: Iterable<any>, isMap: boolean, show: (value: unknown) => string) => Column[]} */
function columnsOfCollection(collection, isMap, show) {
  const items = [...collection];
  const index = { title: "(iteration index)", cells: map(items, (_, i) => show(i)) };
  const values = { title: "Values", cells: map(items, (item) => show(isMap ? item[1] : item)) };
  return isMap
    ? [index, { title: "Key", cells: map(items, (item) => show(item[0])) }, values]
    : [index, values];
}

/** @type {(data: any, wanted: string[] | undefined, show: (value: unknown) => string) => Column[]} */
function columnsOfObject(data, wanted, show) {
  const indices = keys(data);
  /** @type {Record<string, string[]>} */
  const cellsByKey = create(null);
  /** @type {string[]} */
  const primitives = [];
  for (let row = 0; row < indices.length; row++) {
    const item = data[indices[row]];
    const isPrimitive = Object(item) !== item;
    if (isPrimitive && !wanted) primitives[row] = show(item);
    for (const key of wanted ?? (isPrimitive ? [] : keys(item))) {
      cellsByKey[key] ??= [];
      if (!isPrimitive && hasOwn(item, key)) cellsByKey[key][row] = show(item[key]);
    }
  }
  const columns = [{ title: "(index)", cells: indices }];
  for (const title of keys(cellsByKey)) push(columns, { title, cells: cellsByKey[title] });
  if (primitives.length > 0) push(columns, { title: "Values", cells: primitives });
  return columns;
}

/** @param {Column[]} columns */
function draw(columns) {
  const widths = map(columns, ({ title, cells }) => {
    let width = displayWidth(title);
    for (const cell of cells) width = Math.max(width, displayWidth(cell ?? ""));
    return width;
  });
  /** @type {(left: string, middle: string, right: string) => string} */
  const rule = (left, middle, right) =>
    left +
    join(
      map(widths, (width) => repeat("─", width + 2)),
      middle,
    ) +
    right;
  /** @type {(texts: string[]) => string} */
  const row = (texts) =>
    `│ ${join(
      map(texts, (text, i) => text + repeat(" ", widths[i] - displayWidth(text))),
      " │ ",
    )} │`;

  const lines = [rule("┌", "┬", "┐"), row(map(columns, (column) => column.title)), rule("├", "┼", "┤")];
  for (let i = 0; i < columns[0].cells.length; i++)
    push(lines, row(map(columns, (column) => column.cells[i] ?? "")));
  push(lines, rule("└", "┴", "┘"));
  return join(lines, "\n");
}

/** @type {(data: any, wanted: unknown, options: Options) => string} */
function formatTable(data, wanted, options) {
  const show = (/** @type {unknown} */ value) => formatCell(value, options);
  const kind = classOf(data);
  if (kind === "Map" || kind === "Set") return draw(columnsOfCollection(data, kind === "Map", show));
  return draw(columnsOfObject(data, isArray(wanted) ? wanted : undefined, show));
}

module.exports = { formatTable };
