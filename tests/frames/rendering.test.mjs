// Pixels, sizes and the user's input, for a frame in this process and in another.

import assert from "node:assert/strict";
import { test } from "node:test";
import { folder } from "../support/folder.mjs";
import { readPng } from "../support/png.mjs";
import { OBEDIENT, PLACES, ask, openSites } from "./support.mjs";

const PAGES = {
  "/frame": `${OBEDIENT}<style>html { background: lime; height: 1000px } @media (width: 200px) { html { background: blue } }</style>
    <button style="width: 100px; height: 50px" onclick="console.log('click', event.clientX, event.clientY, event.isTrusted)"></button>
    <input onblur="console.log('blur')">`,
};

for (const place of PLACES) {
  async function openFrame(t) {
    const sites = await openSites(t, PAGES);
    await sites.tab.eval(
      `void (frame = await embed("${sites.places[place]}/frame", { style: "margin: 100px" }))`,
    );
    return sites;
  }

  test(`${place}: a frame is painted in its box, under what lies over it, and follows its size`, async (t) => {
    const [{ tab }, file] = [await openFrame(t), folder(t)("page.png")];
    const colours = async (...points) => (
      await tab.screenshot(file),
      points.map((at) => readPng(file).colourAt(...at))
    );
    await tab.eval(
      `document.body.appendChild(document.createElement("div")).style = "position: absolute; left: 350px; top: 0; width: 20px; height: 400px; background: red"`,
    );
    assert.deepEqual(await colours([99, 240], [100, 240], [360, 240], [399, 249], [400, 249]), [
      "#ffffff",
      "#00ff00",
      "#ff0000",
      "#00ff00",
      "#ffffff",
    ]);

    await ask(tab, "frames[0]", `void (resized = next("change", matchMedia("(width: 200px)")))`);
    await tab.eval("frame.width = 200");
    assert.deepEqual(
      await ask(tab, "frames[0]", "resized.then(({ matches }) => [matches, innerWidth, innerHeight])"),
      [true, 200, 150],
    );
    assert.deepEqual(await colours([299, 240], [300, 240]), ["#0000ff", "#ffffff"]);
  });

  test(`${place}: clicks, keys and the wheel reach into a frame`, async (t) => {
    const { shell, tab, logged } = await openFrame(t);
    await tab.click("iframe >>> button");
    await logged("click 50 25 true");
    await shell.command(`mouse ${tab.number} 110 120`);
    await logged("click 10 20 true");
    await tab.type("iframe >>> input", "ab");
    await tab.press("c");
    assert.equal(await tab.eval("document.activeElement === frame"), true);
    await shell.command(`wheel ${tab.number} 110 220 40`);
    assert.deepEqual(
      await ask(tab, "frames[0]", "[document.querySelector('input').value, scrollY, document.hasFocus()]"),
      ["abc", 40, true],
    );
    assert.match((await shell.send(`type ${tab.number} "iframe >>> :::" x`)).error, /:::/);
    await shell.command(`mouse ${tab.number} 5 5`);
    await logged("blur");
    assert.match((await shell.send(`click ${tab.number} "body >>> button"`)).error, /not an <iframe>/);
  });

  test(`${place}: the tab's history goes back through a frame's`, async (t) => {
    const { shell, tab, frames } = await openFrame(t);
    await tab.eval(`frame.src += "?second"; void (await next("load", frame))`);
    assert.equal(await tab.eval("history.length"), 2);
    await tab.eval(`history.back(); void (await next("load", frame))`);
    assert.equal(await ask(tab, "frames[0]", "location.search"), "");
    await shell.command(`forward ${tab.number}`);
    assert.match((await frames())[0].url, /second$/);
  });
}
