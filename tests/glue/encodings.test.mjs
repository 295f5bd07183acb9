// Queries and forms use the page's encoding. With ENGINE=chromium these run in Chromium.

import assert from "node:assert/strict";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { openPage } from "../support/engine.mjs";
import { serve } from "../support/server.mjs";

/** Gives the query and body, one character a byte, that `code` sends to /sink from a GBK page. */
async function sentBy(t, code) {
  let arrive;
  const arrival = new Promise((resolve) => (arrive = resolve));
  const { origin } = await serve(t, {
    "/": `<!doctype html><meta charset="gbk"><form action="sink"><input name="q" value="&#x4e2d;&#x1f600;">
      <input type="hidden" name="_charset_"></form>`,
    "/sink": async (request, response) => {
      arrive(request.url.slice("/sink".length) + (await buffer(request)).toString("latin1"));
      response.end();
    },
  });
  await (await openPage(t, origin)).eval(`{ const [form] = document.forms; ${code}; 0 }`);
  return arrival;
}

const IN_GBK = "q=%D6%D0%26%23128512%3B&_charset_=GBK";
const IN_UTF_8 = "q=%E4%B8%AD%F0%9F%98%80&_charset_=UTF-8";
const submit = (properties) => `Object.assign(form, ${JSON.stringify(properties)}).submit()`;

for (const [code, expected] of [
  [submit({}), `?${IN_GBK}`],
  [submit({ method: "post" }), IN_GBK],
  [submit({ acceptCharset: "unknown utf-8" }), `?${IN_UTF_8}`],
  [submit({ acceptCharset: "utf-16" }), `?${IN_UTF_8}`],
  [submit({ acceptCharset: "unknown" }), `?${IN_GBK}`],
  [submit({ method: "post", enctype: "text/plain" }), "q=\xd6\xd0&#128512;\r\n_charset_=GBK\r\n"],
  [`location.href = "sink?中"`, "?%D6%D0"],
  [`new Image().src = "sink?中"`, "?%D6%D0"],
  [`fetch(Object.assign(document.createElement("a"), { href: "sink?中" }).href)`, "?%D6%D0"],
  [`const request = new XMLHttpRequest(); request.open("GET", "sink?中"); request.send()`, "?%D6%D0"],
  [`fetch("sink?中")`, "?%E4%B8%AD"],
  [`new EventSource("sink?中")`, "?%D6%D0"],
  [`fetch(new URL("sink?中", location))`, "?%E4%B8%AD"],
]) {
  test(code, async (t) => assert.equal(await sentBy(t, code), expected));
}

test("a multipart form", async (t) => {
  const body = await sentBy(t, submit({ method: "post", enctype: "multipart/form-data" }));
  assert.ok(body.includes('name="q"\r\n\r\n\xd6\xd0&#128512;\r\n'), body);
});
