// A page from a public address reaches no loopback or private address.

import assert from "node:assert/strict";
import { test } from "node:test";
import { runTabscope } from "../support/programs.mjs";
import { serve } from "../support/server.mjs";
import { inPage, startShell, startShellWith } from "../support/shell.mjs";
import { enterOwnNetwork, OTHER_PUBLIC, PRIVATE, PUBLIC } from "./support/namespace.mjs";
import { httpProxy } from "./support/proxies.mjs";
import { NAVIGATIONS, redirect, serveEverywhere, WAYS_OUT } from "./support/ways-out.mjs";

enterOwnNetwork();

const LOOPBACK = [
  "127.0.0.1",
  "127.9.9.9",
  "::1",
  "::ffff:127.0.0.1",
  "0.0.0.0",
  "localhost",
  "loopback.test",
];
const INSIDE = [...LOOPBACK, ...PRIVATE, "::ffff:10.0.0.7", "private.test"];

async function openPageAt(t, host, surroundings = {}) {
  const site = await serveEverywhere(t, { "/redirect": redirect });
  const tab = await (await startShellWith(t, surroundings)).open(site.at(host));
  return { tab, site, target: await serveEverywhere(t) };
}

test("a page on loopback reaches every address, so all of them can be reached", async (t) => {
  const { tab, target } = await openPageAt(t, "127.0.0.1");
  const hosts = [...INSIDE, PUBLIC];
  for (const host of hosts) await inPage(tab, WAYS_OUT.fetch, target.at(host, host));
  assert.deepEqual(target.reached, hosts);
});

for (const home of [PUBLIC, "public.test"]) {
  test(`a page from ${home} reaches only public addresses, however the others are spelled`, async (t) => {
    const { tab, target } = await openPageAt(t, home);
    for (const host of [...INSIDE, OTHER_PUBLIC]) await inPage(tab, WAYS_OUT.fetch, target.at(host, host));
    assert.deepEqual(target.reached, [OTHER_PUBLIC]);
    assert.match(JSON.stringify(tab.shell.events), /private|loopback/);
  });
}

for (const [way, send] of Object.entries(WAYS_OUT)) {
  test(`a public page does not get inside by: ${way}`, async (t) => {
    const { tab, target } = await openPageAt(t, PUBLIC);
    for (const host of ["127.0.0.1", "private.test", OTHER_PUBLIC])
      await inPage(tab, send, target.at(host, host));
    assert.deepEqual(target.reached, [OTHER_PUBLIC]);
  });
}

test("a public page does not get inside by a redirect", async (t) => {
  const { tab, site, target } = await openPageAt(t, PUBLIC);
  for (const host of ["127.0.0.1", "private.test", OTHER_PUBLIC])
    await inPage(tab, WAYS_OUT.fetch, `${site.at(PUBLIC, "redirect")}?to=${target.at(host, host)}`);
  assert.deepEqual(target.reached, [OTHER_PUBLIC]);
});

test("a public page does not get inside on a connection that another tab has opened", async (t) => {
  const { tab, target } = await openPageAt(t, PUBLIC);
  await tab.shell.open(target.at("private.test", "opened by the user"));
  await inPage(tab, WAYS_OUT.fetch, target.at("private.test", "from the public page"));
  assert.deepEqual(target.reached, ["opened by the user"]);
});

test("a public page that came through a proxy on loopback is still public", async (t) => {
  const proxy = await httpProxy(t);
  const { tab, target } = await openPageAt(t, PUBLIC, { env: { http_proxy: proxy.url } });
  for (const host of ["127.0.0.1", PRIVATE[0], OTHER_PUBLIC])
    await inPage(tab, WAYS_OUT.fetch, target.at(host, host));
  assert.ok(proxy.targets.length > 0);
  assert.deepEqual(target.reached, [OTHER_PUBLIC]);
});

for (const [way, pageFor] of Object.entries({
  ...NAVIGATIONS,
  "a redirect": (url) => NAVIGATIONS.location(`/redirect?to=${url}`),
})) {
  test(`a public page does not navigate inside by: ${way}`, async (t) => {
    const target = await serveEverywhere(t);
    for (const host of ["127.0.0.1", "private.test", OTHER_PUBLIC]) {
      const { origin } = await serve(
        t,
        { "/": pageFor(target.at(host, host)), "/redirect": redirect },
        { address: PUBLIC },
      );
      await runTabscope("run", origin);
    }
    assert.deepEqual(target.reached, [OTHER_PUBLIC]);
  });
}

test("a public page may send its tab back to an origin that the tab came from, as a log-in does", async (t) => {
  const provider = await serveEverywhere(t, { "/log-in": "<title>log in</title>" });
  const app = await serveEverywhere(t, { "/back": "<title>back</title>" });
  const tab = await (await startShell(t)).open(app.at("localhost"));
  await tab.eval(`location.href = "${provider.at(PUBLIC, "log-in")}"`);
  await tab.wait("document.title === 'log in'");
  await inPage(tab, WAYS_OUT.fetch, app.at("localhost", "no navigation"));
  await tab.eval(`location.href = "${app.at("localhost", "back")}"`);
  await tab.wait("document.title === 'back'");
  assert.deepEqual(app.reached, ["", "back"]);
});

test("the user can go anywhere from a public page", async (t) => {
  const { tab, target } = await openPageAt(t, PUBLIC);
  await tab.shell.command(`goto ${tab.number} ${target.at("127.0.0.1", "typed")}`);
  await inPage(tab, WAYS_OUT.fetch, target.at("private.test", "from loopback"));
  assert.deepEqual(target.reached, ["typed", "from loopback"]);
});
