// What a zygote loads for its forks, most of which would otherwise each load it.

// Every explored run ends with a look at its document.
require("renderer/window/commands");
require("renderer/window/snapshot");
// Most pages show their result by setting some text.
require("renderer/dom/character-data");
// Most races are between responses or messages.
require("renderer/loading/subresources");
require("runtime/net/fetch");
require("runtime/messaging/ports");
require("worker/worker");

if (require("renderer/native").isDriven()) {
  // Every document answers its driver, and most tests point at something.
  require("renderer/devtools/dispatch");
  require("runtime/devtools/domain");
  require("renderer/devtools/dom");
  require("renderer/devtools/boxes");
  require("renderer/devtools/input");
  // Drivers' own scripts use these as they start.
  require("runtime/url/url");
  require("runtime/abort");
  require("runtime/intl/intl");
  require("runtime/performance/performance");
  require("renderer/dom/mutation-observer");
  require("renderer/css/computed-style");
}
