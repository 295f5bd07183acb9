// With ENGINE=chromium these pages open in Chromium, which shows that a test's expectations are right.

import { startShell } from "./shell.mjs";

export async function openPage(t, url, ...shellOptions) {
  if (process.env.ENGINE === "chromium") return (await import("./chromium.mjs")).openInChromium(t, url);
  return (await startShell(t, ...shellOptions)).open(url);
}
