// Records what Chromium logs for the scenarios: node tests/drivers/input/record.mjs

import { writeFileSync } from "node:fs";
import { findChromium } from "../../support/chromium.mjs";
import { SCENARIOS, start } from "./scenarios.mjs";

const { play, close } = await start(findChromium());
const logs = {};
try {
  for (const name of Object.keys(SCENARIOS)) logs[name] = await play(name);
} finally {
  await close();
}
writeFileSync(new URL("expected.json", import.meta.url), JSON.stringify(logs, null, 2) + "\n");
