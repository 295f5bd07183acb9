// What happens when an element that loads something, or describes the document, enters the tree,
// leaves it or changes. The modules behind these steps load with the first such element.

const { parent } = require("renderer/native");
const { includes } = require("runtime/intrinsics");
const { addElementSteps } = require("renderer/dom/steps");

/** @import { Node } from "renderer/native" */

const container = () => require("renderer/frames/container");
const images = () => require("renderer/loading/images");
const metadata = () => require("renderer/loading/metadata");
const scripts = () => require("renderer/loading/scripts");
const styleSheets = () => require("renderer/loading/style-sheets");

const LINK_ATTRIBUTES = ["href", "rel", "type", "crossorigin", "disabled"];

function installElementSteps() {
  addElementSteps("script", {
    connected: (script) => scripts().prepareInsertedScript(script),
    childrenChanged: (script) => scripts().prepareInsertedScript(script),
    attributeChanged(script, name, oldValue, value) {
      if (name === "async" && value !== null) scripts().clearForceAsync(script);
      if (name === "src" && value !== null && oldValue === null) scripts().prepareInsertedScript(script);
    },
  });

  const updateLink = (/** @type {Node} */ link) => styleSheets().updateLink(link, false);
  addElementSteps("link", {
    inserted: (link, byParser) => styleSheets().updateLink(link, byParser),
    removed: updateLink,
    attributeChanged(link, name, oldValue, value) {
      if (value !== oldValue && includes(LINK_ATTRIBUTES, name)) updateLink(link);
    },
  });

  const updateStyle = (/** @type {Node} */ style) => styleSheets().updateStyle(style, false);
  addElementSteps("style", {
    inserted: (style, byParser) => styleSheets().updateStyle(style, byParser),
    removed: updateStyle,
    childrenChanged: updateStyle,
  });

  addElementSteps("img", {
    inserted: (image) => images().imageMoved(image),
    removed: (image) => images().imageMoved(image),
    cloned: (image) => images().noticeImage(image),
    attributeChanged: (image, name) => images().imageAttributeChanged(image, name),
  });

  const updatePicture = (/** @type {Node} */ source) => images().sourcesChanged(parent(source));
  addElementSteps("source", {
    inserted: updatePicture,
    removed: (_, oldParent) => images().sourcesChanged(oldParent),
    attributeChanged: updatePicture,
  });

  const updateTitle = () => metadata().updateTitle();
  addElementSteps("title", { inserted: updateTitle, removed: updateTitle, childrenChanged: updateTitle });

  const updateBaseUrl = () => metadata().updateBaseUrl();
  addElementSteps("base", {
    inserted: updateBaseUrl,
    removed: updateBaseUrl,
    attributeChanged: updateBaseUrl,
  });

  for (const name of ["iframe", "frame"]) {
    addElementSteps(name, {
      inserted: (element, byParser) => byParser && container().connect(element),
      connected: (element) => container().connect(element),
      removed: (element) => container().disconnect(element),
      attributeChanged: (element, name, _, value) => container().attributeChanged(element, name, value),
    });
  }

  for (const name of ["object", "embed"]) {
    const noticeFrame = (/** @type {Node} */ element) =>
      require("renderer/loading/embedded-documents").noticeFrame(element);
    addElementSteps(name, { inserted: noticeFrame, attributeChanged: noticeFrame });
  }

  addElementSteps("meta", { inserted: (meta) => metadata().processPragma(meta) });
}

module.exports = { installElementSteps };
