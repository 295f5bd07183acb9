// https://chromedevtools.github.io/devtools-protocol/tot/Page/: the part that a document answers.

const { queueTask } = require("runtime/native");
const { Promise } = require("runtime/intrinsics");
const { settings } = require("runtime/settings");
const { emit } = require("renderer/devtools/channel");

settings.onLifecycle = (name) => {
  if (name === "stopped") return emit("Page.frameStoppedLoading", {});
  if (name === "init") emit("Page.initialDocumentStays", {});
  emit("Page.lifecycleEvent", { name });
};

const worlds = () => require("renderer/devtools/worlds");

module.exports = {
  fireBeforeUnload: () => ({ mayLeave: require("renderer/window/page-transitions").fireBeforeUnload() }),
  /** @param {{ url: string }} params */
  navigateToFragment: ({ url }) => require("renderer/window/navigation").navigate(url),
  /** A form navigates in a task of this queue. */
  runPlannedNavigations: () =>
    new Promise((resolve) =>
      queueTask("dom-manipulation", ["driver", "Page.enable"], () => resolve(undefined)),
    ),
  stopLoading: () => require("renderer/loading/stop").stop(),
  /** @param {{ html: string }} params */
  setDocumentContent: ({ html }) => require("renderer/loading/dynamic-markup").replaceDocument(`${html}`),
  /** @type {(params: any) => unknown} */
  setInterceptFileChooserDialog: (params) => require("renderer/devtools/dom").interceptFileChooser(params),
  /** @type {(params: any) => unknown} */
  createIsolatedWorld: (params) => worlds().createIsolatedWorld(params),
  /** @type {(params: any, isAtStart: boolean) => unknown} */
  addScriptToEvaluateOnNewDocument: (params, isAtStart) =>
    worlds().addScriptToEvaluateOnNewDocument(params, isAtStart),
};
