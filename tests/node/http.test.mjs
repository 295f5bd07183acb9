// An http server under `tabscope node` answers curl, and a page in a tab.

import assert from "node:assert/strict";
import { test } from "node:test";
import { folderWith } from "../support/folder.mjs";
import { BINARY, run, start } from "../support/programs.mjs";

const FILES = {
  "server.js": `
    const fs = require("fs");
    const server = require("http").createServer(async (request, response) => {
      if (request.url === "/") {
        response.setHeader("Content-Type", "text/html; charset=utf-8");
        return fs.createReadStream(__dirname + "/page.html").pipe(response);
      }
      if (request.url === "/quit") return response.end(() => server.close());
      let body = "";
      for await (const text of request.setEncoding("utf8")) body += text;
      response.writeHead(201, { "Content-Type": "application/json" });
      response.end(JSON.stringify({ method: request.method, body }));
    });
    server.listen(0, "127.0.0.1", () => console.log(server.address().port));`,
  "page.html": `<title>你好</title><script>
    fetch("/echo", { method: "PUT", body: document.title })
      .then(async (response) => console.log(response.status + " " + (await response.text())));
  </script>`,
};

test("a server answers curl and a tab, and ends once it is closed", async (t) => {
  const cwd = folderWith(t, FILES);
  const server = start(t, BINARY, ["node", "server.js"], { cwd });
  const [, port] = await server.prints(/^(\d+)\n/);
  const origin = `http://127.0.0.1:${port}`;
  const curl = async (...args) => (await run("curl", ["--silent", "--noproxy", "*", ...args])).stdout;

  assert.equal(await curl(`${origin}/`), FILES["page.html"]);
  assert.equal(
    await curl("--data", "中文", "--write-out", " %{http_code}", `${origin}/echo`),
    '{"method":"POST","body":"中文"} 201',
  );

  const { code, stdout } = await run(BINARY, ["run", `${origin}/`]);
  assert.deepEqual({ code, stdout }, { code: 0, stdout: '201 {"method":"PUT","body":"你好"}\n' });

  await curl(`${origin}/quit`);
  assert.equal((await server.ended).code, 0);
});
