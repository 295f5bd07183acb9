// Which process holds which document, and for how long.

/**
 * @typedef {object} HostedDocument
 * @property {number} pid
 * @property {number} tab
 * @property {string} url
 * @property {string} [site]
 * @property {boolean} [isFrame]
 * @property {number} [opener] The tab whose script opened its tab.
 *
 * @typedef {HostedDocument & {from: number, to: number}} Stay
 */

/** @param {TraceEvent} event */
export function isAboutADocument({ ph, name }) {
  return ph === "M" && (name === "document_entered" || name === "document_left");
}

/**
 * Nothing is recorded of a dead process, so a document also ends when its navigable gets another, or its parent ends.
 * @param {TraceEvent[]} events
 * @returns {Stay[]} From the oldest.
 */
export function staysOf(events) {
  /** The latest of each navigable. @type {Map<number, Stay>} */
  const latest = new Map();
  /** @type {Map<Stay, Stay | undefined>} */
  const parents = new Map();
  for (const { name, pid, ts, args } of events.filter(isAboutADocument).sort((a, b) => a.ts - b.ts)) {
    const { tab, url = "", detail: site, navigable, parent, opener } = args;
    const before = latest.get(navigable);
    if (before) before.to = Math.min(before.to, ts);
    if (name === "document_left") continue;
    const place = { isFrame: parent !== undefined, opener: latest.get(opener)?.tab };
    const stay = { pid, tab, url, site, ...place, from: ts, to: Infinity };
    parents.set(stay, latest.get(parent));
    latest.set(navigable, stay);
  }
  for (const [stay, parent] of parents) stay.to = Math.min(stay.to, parent?.to ?? Infinity);
  return [...parents.keys()];
}
