// Tests that are right in every order, and that wait in the ways that could lock with a scheduler.
const { test, expect } = require("../../flaky/fixtures.js");

async function open(page, body) {
  await page.route("/page", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto("/page");
}

const LOADER = `<button onclick="load()">Load</button><p>idle</p><script>
  const p = document.querySelector("p");
  async function load() { p.textContent = "loading"; p.textContent = await (await fetch("/data")).text(); }
</script>`;

test("holds a response back itself", async ({ page }) => {
  const { promise, resolve } = Promise.withResolvers();
  await page.route("/data", (route) => promise.then(() => route.fulfill({ body: "done" })));
  await open(page, LOADER);
  await page.getByRole("button").click();
  await expect(page.locator("p")).toHaveText("loading");
  resolve();
  await expect(page.locator("p")).toHaveText("done");
});

test("polls by itself, beside a timer that never ends", async ({ page }) => {
  await page.route("/data", (route) => route.fulfill({ body: "done" }));
  await open(
    page,
    `${LOADER}<script>requestAnimationFrame(function spin() { requestAnimationFrame(spin) })</script>`,
  );
  await Promise.all([page.waitForResponse("/data"), page.getByRole("button").click()]);
  while ((await page.locator("p").textContent()) !== "done") await page.waitForTimeout(20);
});

test("sees a toast before it goes", async ({ page }) => {
  await open(
    page,
    `<button onclick="t.hidden = false; setTimeout(() => t.remove(), 60000)">Go</button><p id=t hidden>Saved`,
  );
  await page.getByRole("button").click();
  await expect(page.getByText("Saved")).toBeVisible();
  expect(Math.abs((await page.evaluate(() => Date.now())) - Date.now())).toBeLessThan(60_000);
});

test("answers a dialog, and talks to a worker", async ({ page }) => {
  page.on("dialog", (dialog) => dialog.accept("Ada"));
  await open(
    page,
    `<button onclick="worker.postMessage(prompt())">Ask</button><p></p><script>
    const worker = new Worker(URL.createObjectURL(new Blob(["onmessage = ({ data }) => postMessage('Hello, ' + data)"])));
    worker.onmessage = ({ data }) => document.querySelector("p").textContent = data;
  </script>`,
  );
  await page.getByRole("button").click();
  await expect(page.locator("p")).toHaveText("Hello, Ada");
});
