// https://chromedevtools.github.io/devtools-protocol/tot/Page/: the part that a document answers.

const { settings } = require("runtime/settings");
const { emit } = require("renderer/devtools/channel");

settings.onLifecycle = (name) => emit("Page.lifecycleEvent", { name });

const worlds = () => require("renderer/devtools/worlds");

module.exports = {
  /** @type {(params: any) => unknown} */
  setInterceptFileChooserDialog: (params) => require("renderer/devtools/dom").interceptFileChooser(params),
  /** @type {(params: any) => unknown} */
  createIsolatedWorld: (params) => worlds().createIsolatedWorld(params),
  /** @type {(params: any, isAtStart: boolean) => unknown} */
  addScriptToEvaluateOnNewDocument: (params, isAtStart) =>
    worlds().addScriptToEvaluateOnNewDocument(params, isAtStart),
};
