// A form that a user submits reaches the server in each encoding.
import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { serve } from "../support/server.mjs";
import { startShell } from "../support/shell.mjs";

const CONTROLS = `<input name=q><textarea name=note>a\nb</textarea><button name=go value=1>go</button>`;

async function submit(t, attributes) {
  let deliver;
  const received = new Promise((resolve) => (deliver = resolve));
  const { origin } = await serve(t, {
    "/": `<meta charset=utf-8><form action="/sent?old" ${attributes}>${CONTROLS}</form>`,
    "/sent": async (request, response) => {
      const { method, url, headers } = request;
      deliver({ method, url, type: headers["content-type"], body: await text(request) });
      response.writeHead(200, { "content-type": "text/html" }).end("<title>thanks</title>");
    },
  });
  const tab = await (await startShell(t)).open(origin);
  await tab.type("input", "中 &");
  await tab.press("Enter");
  await tab.wait("document.title === 'thanks'");
  return received;
}

const URL_ENCODED = "q=%E4%B8%AD+%26&note=a%0D%0Ab&go=1";

test("GET replaces the action's query", async (t) => {
  assert.deepEqual(await submit(t, ""), {
    method: "GET",
    url: `/sent?${URL_ENCODED}`,
    type: undefined,
    body: "",
  });
});

test("POST is URL-encoded by default", async (t) => {
  const type = "application/x-www-form-urlencoded";
  assert.deepEqual(await submit(t, "method=post"), {
    method: "POST",
    url: "/sent?old",
    type,
    body: URL_ENCODED,
  });
});

test("text/plain is a line for each entry", async (t) => {
  const { type, body } = await submit(t, "method=post enctype=text/plain");
  assert.deepEqual([type, body], ["text/plain", "q=中 &\r\nnote=a\r\nb\r\ngo=1\r\n"]);
});

test("multipart/form-data is a part for each entry", async (t) => {
  const { type, body } = await submit(t, "method=post enctype=multipart/form-data");
  const parsed = await new Response(body, { headers: { "content-type": type } }).formData();
  assert.deepEqual(Object.fromEntries(parsed), { q: "中 &", note: "a\r\nb", go: "1" });
});
