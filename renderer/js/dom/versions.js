// Counters that tell `getElementsByTagName` and its kin when to search again. They are finer than the
// native `treeVersion`, so that a loop which restyles or relabels each element found searches once.

const versions = {
  /** Grows when an element may have entered or left a parent. */
  elements: 0,
  /** Grows when a class attribute changes. */
  classes: 0,
  /** Grows when a page may have seen the order of some attributes. */
  attributeReads: 0,
  /** Until a page makes such a collection, a change need not find out whether it counts. */
  inUse: false,
};

module.exports = { versions };
