// What a zygote loads for the runs of an exploration, most of which would otherwise each load it.

// Every run ends with a look at its document.
require("renderer/window/commands");
require("renderer/window/snapshot");
// Most pages show their result by setting some text.
require("renderer/dom/character-data");
// Most races are between responses or messages.
require("renderer/loading/subresources");
require("runtime/net/fetch");
require("runtime/messaging/ports");
require("worker/worker");
