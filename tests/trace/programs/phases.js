const fs = require("node:fs");

fs.stat(__filename, () => {
  setTimeout(() => console.log("timeout"), 30);
  setImmediate(() => console.log("immediate"));
  Promise.resolve().then(() => console.log("promise"));
  process.nextTick(() => console.log("tick"));
});
