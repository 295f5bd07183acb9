// What a zygote loads for the runs of an exploration, most of which would otherwise each load it.

// Every run ends with a look at its document.
require("renderer/window/commands");
require("renderer/window/result-json");
require("renderer/dom/markup");
// Most races are between responses or messages.
require("renderer/loading/subresources");
require("runtime/net/fetch");
require("runtime/messaging/ports");
require("worker/worker");
