// The parser changes the tree on `gui`, where there is no JavaScript. This catches up with it.

const native = require("renderer/native");
const { lists } = require("renderer/dom/lists/changes");
const { runStepsOfEach } = require("renderer/dom/steps");
const { versions } = require("renderer/dom/versions");
const { customElementHooks, watchers } = require("renderer/dom/watchers");

/** Whether the parser should list every node that it inserts. */
const wantsInsertions = () => watchers.observers !== null;

/** @param {import("renderer/native").ParseStep} step */
function afterParsing({ active, inserted }) {
  lists.epoch++;
  versions.attributeNames++;
  for (let i = 0; i < inserted.length; i++) {
    const node = inserted[i];
    const parent = native.parent(node);
    if (parent === null) continue;
    const previous = require("renderer/dom/traversal").previousSibling(node);
    watchers.observers?.queueTreeRecord(parent, [node], [], previous, null);
  }
  runStepsOfEach(active, "inserted", true);
  // The parser could not stop for these, such as a customized `textarea`.
  const { reactions } = customElementHooks;
  reactions?.isolate(() => reactions.inserted(active, native.mainDocument()));
}

module.exports = { afterParsing, wantsInsertions };
