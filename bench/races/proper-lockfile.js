// A crash has left a stale lock, and two jobs want it.
require("./support/folder.js");
const fs = require("node:fs");
const lockfile = require("proper-lockfile");

fs.writeFileSync("ledger", "");
fs.mkdirSync("ledger.lock");
fs.utimesSync("ledger.lock", 1, 1);

async function holds() {
  try {
    await lockfile.lock("ledger");
    return true;
  } catch (error) {
    if (error.code !== "ELOCKED" && error.code !== "ENOENT") throw error;
    return false;
  }
}

Promise.all([holds(), holds()]).then(([first, second]) =>
  console.log(first && second ? "BUG: both hold the lock" : "ok"),
);
