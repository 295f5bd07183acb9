// What a card says of a process, whether that is known from `ps` or from a trace.

/** @import { HostedDocument } from "inspector/trace/documents.js" */

/**
 * @typedef {HostedDocument & {title?: string, hidden?: boolean}} ShownDocument
 *
 * @typedef {object} Facts
 * @property {string} kind
 * @property {number} pid
 * @property {number} [tab]
 * @property {"frame" | "descendant"} [role] For one that works for its tab, and has not that tab's own document.
 * @property {string} state
 * @property {string} [reason]
 * @property {number} [memory]
 * @property {string[]} threads
 * @property {ShownDocument[]} documents The card is named after the first.
 */

/** Puts tabs before frames, and says whose process holds such documents. @param {ShownDocument[]} held */
export function holderOf(held) {
  const documents = held.toSorted((a, b) => Number(a.isFrame ?? 0) - Number(b.isFrame ?? 0) || a.tab - b.tab);
  const [{ tab, isFrame }] = documents;
  return { tab, role: isFrame ? /** @type {const} */ ("frame") : undefined, documents };
}

/** A tab keeps its card through a reload, and the network through a crash. @param {Facts} facts */
export function keyOf({ kind, pid, tab, role }) {
  if (kind === "network") return kind;
  return role || tab === undefined ? `pid ${pid}` : `tab ${tab}`;
}

/** Each tab is followed by the processes that work for it, and the network process comes last. @param {Facts} a @param {Facts} b */
export function compareCards(a, b) {
  const rank = (/** @type {Facts} */ { tab, role }) =>
    (tab ?? Number.MAX_SAFE_INTEGER / 2) * 2 + (role ? 1 : 0);
  return rank(a) - rank(b);
}
