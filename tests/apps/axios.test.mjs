import { test } from "node:test";
import { openApp } from "./support/app.mjs";
import { serveBuild } from "./support/vite.mjs";

for (const adapter of ["xhr", "fetch"]) {
  test(`axios over ${adapter}: JSON, uploads, errors, timeouts and cancellation`, async (t) => {
    const { tab, shows, looksLike } = await openApp(t, await serveBuild(t, "axios-client"));
    await tab.click(`#${adapter}`);
    await tab.type("#note", "备注");

    const results = {
      get: "北京",
      post: `${adapter} application/json {"note":"备注"}`,
      upload: "note.txt: 备注",
      download: "application/json []",
      missing: "404 no /api/missing",
      timeout: "timed out",
      cancel: "canceled",
    };
    for (const [button, result] of Object.entries(results)) {
      await tab.click(`#${button}`);
      await shows("li:last-child", result);
    }
    await looksLike(`axios-${adapter}`, { ".good": "#c1f2c7", ".bad": "#facdcd" });
  });
}
