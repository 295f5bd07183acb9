// What a driver does to a page, and which events the page should log. `record.mjs` writes what Chromium logs.

import { chromium } from "playwright-core";
import { listen } from "../../support/server.mjs";

const BOX = "position: absolute; width: 100px; height: 100px; top: 0; margin: 0; border: 0";
const TWO_BOXES = `<div id=a style="${BOX}; left: 0"></div><div id=b style="${BOX}; left: 200px"></div>`;
const BUTTONS = "pointerdown pointerup mousedown mouseup click auxclick dblclick contextmenu";
const DRAGS = "dragstart dragenter dragover dragleave drop dragend pointercancel mouseup click";

/** Each page has `watch(types, members)`, which logs those events with those of their members. */
const PRELUDE = `<!doctype html><body style="margin: 0; font: 16px/20px monospace"><script>
  const lines = [];
  const log = (...parts) => lines.push(parts.join(" "));
  function watch(types, members = "") {
    const show = (event, path) => path + "=" + JSON.stringify(path.split(".").reduce((it, key) => it?.[key], event));
    const describe = (event) => members.split(" ").filter(Boolean).map((path) => show(event, path));
    for (const type of types.split(" "))
      addEventListener(type, (event) => log(type, event.target.id || event.target.nodeName, ...describe(event)), true);
  }
</script>`;

const selected = (page) => page.evaluate(() => log("selected", JSON.stringify(`${getSelection()}`.trim())));
const pageWith = (origin, html) => `${origin}/?${new URLSearchParams({ html })}`;

async function dragAcross(page, ...stops) {
  await page.mouse.move(...stops[0]);
  await page.mouse.down();
  for (const stop of stops.slice(1)) await page.mouse.move(...stop);
  await page.mouse.up();
}

async function press(page, chords) {
  for (const chord of chords.split(" ")) await page.keyboard.press(chord);
}

function frameAt(origin, style) {
  const html = `${TWO_BOXES}<input id=field style="margin-top: 400px"><script>watch("click paste")</script>`;
  return `<iframe src="${pageWith(origin, html)}" style="position: absolute; ${style}; left: 50px"></iframe>`;
}

async function useFrame(page) {
  const frame = page.frames()[1];
  await page.focus("#outer");
  await press(page, "Control+a Control+c");
  const { x, y, width } = await frame.locator("#b").boundingBox();
  await frame.evaluate((text) => log(text), `box ${x} ${y} ${width}`);
  // Chromium sends input to another process by where the frame was last painted.
  await page.screenshot({ clip: { x: 0, y: 0, width: 1, height: 1 } });
  await frame.click("#b");
  await frame.focus("#field");
  await press(page, "Control+v !");
  await frame.evaluate(() => log(field.value));
}

export const SCENARIOS = {
  "each button, and a double click with a modifier": {
    html: `${TWO_BOXES}<script>watch("${BUTTONS}", "button buttons detail shiftKey")</script>`,
    async act(page) {
      await page.click("#a", { button: "right" });
      await page.click("#a", { button: "middle" });
      await page.dblclick("#b", { modifiers: ["Shift"] });
    },
  },

  "a captured pointer keeps its target": {
    html: `${TWO_BOXES}<script>
      a.onpointerdown = (event) => a.setPointerCapture(event.pointerId);
      watch("pointermove mousemove gotpointercapture lostpointercapture pointerup click", "clientX buttons");
    </script>`,
    act: (page) => dragAcross(page, [50, 50], [250, 50]),
  },

  "the mouse selects words, lines and ranges": {
    html: `<p style="margin: 0">one two three</p><p style="margin: 0">four five</p><input value="six seven">`,
    async act(page) {
      for (const act of [
        () => page.mouse.dblclick(50, 10),
        () => page.mouse.click(10, 30, { clickCount: 3 }),
        () => page.mouse.click(300, 300),
        () => dragAcross(page, [39, 10], [39, 30]),
        () => page.dblclick("input", { position: { x: 8, y: 8 } }),
      ]) {
        await act();
        await selected(page);
      }
    },
  },

  "a slider follows the mouse": {
    html: `<input id=slider type=range max=10 value=0 style="${BOX}; width: 216px; height: 20px">
      <script>watch("input change", "target.value")</script>`,
    act: (page) => dragAcross(page, [108, 10], [168, 10], [400, 200]),
  },

  "a drag carries its data to a target that accepts it": {
    html: `${TWO_BOXES}<script>
      a.draggable = true;
      a.ondragstart = ({ dataTransfer }) => (dataTransfer.setData("text", "card"), dataTransfer.effectAllowed = "copyMove");
      b.ondragover = (event) => (log("hidden", event.dataTransfer.getData("text")), event.preventDefault());
      b.ondrop = ({ dataTransfer }) => log("dropped", dataTransfer.getData("text/plain"));
      a.ondragend = ({ dataTransfer }) => log("effect", dataTransfer.dropEffect);
      watch("${DRAGS}", "dataTransfer.types dataTransfer.effectAllowed");
    </script>`,
    async act(page) {
      await page.dragAndDrop("#a", "#b");
      await dragAcross(page, [50, 50], [250, 50], [150, 50]);
    },
  },

  "a tap, and one that the page cancels": {
    html: `${TWO_BOXES}<script>
      b.addEventListener("touchend", (event) => event.preventDefault());
      watch("${BUTTONS} touchstart touchend gotpointercapture pointerout mouseover", "pointerType touches.length");
    </script>`,
    async act(page) {
      await page.tap("#a");
      await page.tap("#b");
    },
  },

  "the clipboard keys, undo and redo in fields": {
    html: `<textarea id=from>one\ntwo</textarea><input id=to maxlength=6>
      <script>watch("copy cut paste input", "inputType target.value")</script>`,
    async act(page) {
      await page.focus("#from");
      await press(page, "Control+a Control+x Tab Control+v Control+z Control+Shift+z");
    },
  },

  "a page chooses what is copied": {
    html: `<input id=field><script>
      addEventListener("copy", (event) => (event.clipboardData.setData("text/x-own", "mine"), event.preventDefault()));
      addEventListener("paste", ({ clipboardData }) => log(clipboardData.types, clipboardData.getData("text/x-own")));
    </script>`,
    async act(page) {
      await page.fill("#field", "text");
      await press(page, "Control+a Control+c Control+v");
    },
  },

  "an editing host is filled, changed by commands and restored": {
    html: `<div id=host contenteditable>old <b>text</b></div>`,
    async act(page) {
      const show = () => page.evaluate(() => log(JSON.stringify(host.innerText)));
      await page.fill("#host", "first\nsecond");
      await show();
      await press(page, "Control+z");
      await show();
      await page.evaluate(() =>
        log(document.execCommand("selectAll"), document.execCommand("insertText", false, "new")),
      );
      await show();
    },
  },

  "input reaches a frame of another site": {
    html: (other) => `<input id=outer value=copied>${frameAt(other, "top: 100px; border: 0")}`,
    act: useFrame,
  },

  "input reaches a frame that is scaled": {
    html: `<input id=outer value=copied>${frameAt("", "top: 100px; border: 10px solid; transform: scale(0.5)")}`,
    act: useFrame,
  },

  "links are hit in transformed and fixed boxes, and with no box": {
    html: `<div style="height: 3000px"></div><div style="transform: translate(300px, 0)"><a id=moved>moved</a></div>
      <div style="position: fixed; top: 0"><a id=fixed>fixed</a> <a id=boxless style="display: contents">boxless</a></div><script>watch("click")</script>`,
    async act(page) {
      await page.click("#moved");
      await page.click("#fixed");
      await page.click("#boxless");
    },
  },
};

/** Gives a function from a scenario's name to the lines that the page and its frames then log. */
export async function start(executablePath) {
  const browser = await chromium.launch({ executablePath });
  const site = await listen({
    "/": (request, response) =>
      response
        .setHeader("content-type", "text/html")
        .end(PRELUDE + new URL(request.url, "http://host").searchParams.get("html")),
  });
  const page = await (await browser.newContext({ hasTouch: true })).newPage();
  const open = (html) => page.goto(pageWith(site.origin, html));
  async function play(name) {
    const { html, act } = SCENARIOS[name];
    await page.mouse.move(900, 600);
    await open(typeof html === "function" ? html(`http://localhost:${site.port}`) : html);
    await act(page);
    return (await Promise.all(page.frames().map((frame) => frame.evaluate("lines")))).flat();
  }
  return { page, site, open, play, close: () => (site.close(), browser.close()) };
}
