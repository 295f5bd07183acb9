// The editor's program and its undo history. Steps and Explore share them, and they outlive every view.

import { boot } from "inspector/boot.js";
import { guessKind } from "inspector/code/guess-kind.js";
import { recall, remember } from "inspector/preferences.js";

/**
 * @typedef {{code: string, start: number, end: number}} Selected Code, and the part of it that is selected.
 * @typedef {Selected & {kind: CodeKind | "auto", node10: boolean, commands: string}} Draft
 */

const UNDO_STEPS = 1000;
const DRAFTS_SET_ASIDE = 20;

/** @type {Draft} */
const FIRST_DRAFT = {
  code: `console.log("start");

setTimeout(() => console.log("timeout"), 0);

Promise.resolve().then(() => console.log("then"));

fetch("/api/delay?ms=100&body=hello")
  .then((response) => response.text())
  .then((text) => console.log(text));

console.log("end");
`,
  start: 0,
  end: 0,
  kind: "auto",
  node10: false,
  commands: "",
};

/** @type {Draft} */
export let draft = { ...FIRST_DRAFT, ...recall("draft", {}) };

/** @type {Draft[]} */
const past = [];
/** @type {Draft[]} */
const future = [];
/** @type {unknown} */
let lastGroup;

/**
 * @param {Partial<Draft>} changes
 * @param {unknown} [group] Changes in a row that have the same group are undone together.
 */
export function change(changes, group = Symbol()) {
  if (group !== lastGroup) past.push(draft);
  if (past.length > UNDO_STEPS) past.shift();
  future.length = 0;
  lastGroup = group;
  remember("draft", (draft = { ...draft, ...changes }));
}

/** This is no step in the history, but undoing the next one comes back here. @param {number} start @param {number} end */
export function moveSelection(start, end) {
  draft = { ...draft, start, end };
}

/** @param {Draft[]} from @param {Draft[]} to */
function travel(from, to) {
  const next = from.pop();
  if (!next) return;
  to.push(draft);
  lastGroup = undefined;
  remember("draft", (draft = next));
}

export const undoHistory = {
  canUndo: () => past.length > 0,
  canRedo: () => future.length > 0,
  undo: () => travel(past, future),
  redo: () => travel(future, past),
};

/** @returns {Program} */
export function currentProgram() {
  const { code, kind: chosen, node10, commands } = draft;
  const kind = chosen === "auto" ? guessKind(code) : chosen;
  const lines = commands.split("\n").map((line) => line.trim());
  return {
    code,
    kind,
    node10: kind === "node" && node10,
    commands: kind === "node" ? [] : lines.filter(Boolean),
  };
}

/** @param {Program | undefined} program */
export function isCurrent(program) {
  return JSON.stringify(program) === JSON.stringify(currentProgram());
}

/** The user's drafts that lessons replaced, oldest first. Unlike the history, they survive a reload. */
export function draftsSetAside() {
  return recall("set-aside", /** @type {Draft[]} */ ([]));
}

/** @param {Program} program A lesson's. */
export function putInEditor({ code, kind, node10 = false, commands = [] }) {
  const isUsersOwn =
    draft.code.trim() && ![FIRST_DRAFT, ...boot.lessons].some((ours) => ours.code === draft.code);
  if (isUsersOwn) {
    const others = draftsSetAside().filter((earlier) => earlier.code !== draft.code);
    remember("set-aside", [...others, draft].slice(-DRAFTS_SET_ASIDE));
  }
  const chosen = kind === guessKind(code) ? "auto" : kind;
  change({ code, start: 0, end: 0, kind: chosen, node10, commands: commands.join("\n") });
}

/** Takes the latest draft off those set aside. */
export function takeDraftSetAside() {
  const drafts = draftsSetAside();
  remember("set-aside", drafts.slice(0, -1));
  return drafts.at(-1);
}
