// Counters of what a page has done to its trees.

const versions = {
  /** Grows when a page may have seen the order of some attributes. */
  attributeReads: 0,
  /** Grows when any element gains or loses an attribute. */
  attributeNames: 0,
};

module.exports = { versions };
