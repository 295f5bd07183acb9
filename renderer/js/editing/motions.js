// From one place of the caret to another, by keys or by pointing.

const { motionOf } = require("renderer/input/caret");
const { measure } = require("renderer/rendering/forced-layout");

/** @import { Paragraph, Position } from "renderer/editing/paragraphs" */
/** @typedef {{ paragraph: Paragraph, start: number, end: number, top: number, bottom: number }} Line Its cells, by index. */
/** @typedef {"character" | "word" | "line" | "lineboundary" | "paragraphboundary" | "documentboundary"} Granularity */

/** @type {(paragraph: Paragraph) => Line[]} */
function linesOf(paragraph) {
  /** @type {Line[]} */
  const lines = [];
  paragraph.cells.forEach(({ top, bottom }, index) => {
    const last = lines.at(-1);
    if (!last || (top + bottom) / 2 > last.bottom)
      lines.push({ paragraph, start: index, end: index + 1, top, bottom });
    else
      Object.assign(last, {
        end: index + 1,
        top: Math.min(last.top, top),
        bottom: Math.max(last.bottom, bottom),
      });
  });
  if (lines.length > 0) return lines;
  const { y = 0, height = 0 } = measure(paragraph.block) ?? {};
  return [{ paragraph, start: 0, end: 0, top: y, bottom: y + height }];
}

/** @type {(line: Line) => number} The place after it belongs to the next line. */
const lastIndexOf = ({ paragraph, end }) => (end < paragraph.cells.length ? end - 1 : paragraph.length);

/** @type {(position: Position) => { x: number, top: number, bottom: number } | undefined} */
function caretAt({ paragraph: { cells }, index }) {
  const cell = cells[index] ?? cells[index - 1];
  return (
    cell && {
      x: index < cells.length === cell.isRightToLeft ? cell.right : cell.left,
      top: cell.top,
      bottom: cell.bottom,
    }
  );
}

/** @type {(line: Line, x: number) => Position} */
function nearestIn(line, x) {
  const { paragraph } = line;
  /** @param {number} index */
  const distance = (index) => Math.abs((caretAt({ paragraph, index })?.x ?? x) - x);
  let nearest = line.start;
  for (let index = nearest + 1; index <= lastIndexOf(line); index++)
    if (distance(index) < distance(nearest)) nearest = index;
  return { paragraph, index: nearest };
}

/** @type {(paragraphs: Paragraph[], x: number, y: number) => Position} */
function positionAt(paragraphs, x, y) {
  /** @type {(from: number, to: number, at: number) => number} */
  const gap = (from, to, at) => Math.max(from - at, at - to, 0);
  /** @type {<T>(all: T[], distance: (item: T) => number) => T[]} */
  const nearest = (all, distance) => {
    const distances = all.map(distance);
    const least = distances.reduce((one, other) => Math.min(one, other));
    return all.filter((_, index) => distances[index] === least);
  };
  const near = nearest(paragraphs, ({ block }) => {
    const box = measure(block);
    return box ? gap(box.y, box.y + box.height, y) * 1e4 + gap(box.x, box.x + box.width, x) : Infinity;
  });
  return nearestIn(nearest(near.flatMap(linesOf), ({ top, bottom }) => gap(top, bottom, y))[0], x);
}

/** @type {(paragraph: Paragraph, isForward: boolean) => Position} */
const edgeOf = (paragraph, isForward) => ({ paragraph, index: isForward ? paragraph.length : 0 });

/** @type {(paragraph: Paragraph) => string} One code unit for each cell, so that offsets are indices. */
const outlineOf = ({ cells }) =>
  cells.map(({ text }) => (text.length === 1 ? text : /^\p{L}/u.test(text) ? "a" : "*")).join("");

/** @type {(position: Position, isForward: boolean) => Position} */
function byWord({ paragraph, index }, isForward) {
  const reached =
    motionOf(isForward ? "ArrowRight" : "ArrowLeft", true)?.(outlineOf(paragraph), index) ?? index;
  return { paragraph, index: Math.min(reached, paragraph.length) };
}

/** @type {(position: Position, isForward: boolean, granularity: Granularity) => Position} */
function move(position, isForward, granularity) {
  const { paragraph, index } = position;
  const [neighbour, edge] = [isForward ? paragraph.next : paragraph.previous, edgeOf(paragraph, isForward)];
  if (granularity === "paragraphboundary") return edge;
  if (granularity === "documentboundary") {
    let last = paragraph;
    for (let next = neighbour; next; next = isForward ? next.next : next.previous) last = next;
    return edgeOf(last, isForward);
  }
  if (granularity === "character" || granularity === "word") {
    if (index === edge.index) return neighbour ? edgeOf(neighbour, !isForward) : position;
    return granularity === "word"
      ? byWord(position, isForward)
      : { paragraph, index: index + (isForward ? 1 : -1) };
  }
  const lines = linesOf(paragraph);
  const own = lines.findLastIndex(({ start }) => start <= index);
  if (granularity === "lineboundary")
    return { paragraph, index: isForward ? lastIndexOf(lines[own]) : lines[own].start };
  const line = lines[own + (isForward ? 1 : -1)] ?? (neighbour && linesOf(neighbour).at(isForward ? 0 : -1));
  return line ? nearestIn(line, caretAt(position)?.x ?? -Infinity) : edge;
}

module.exports = { caretAt, move, outlineOf, positionAt };
