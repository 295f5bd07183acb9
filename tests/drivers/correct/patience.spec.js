// Tests that are right in every order, and that would give up on an event that is held for long.
const { test, expect } = require("../../flaky/fixtures.js");

async function open(page, script, options) {
  const body = `<button onclick="load()">Load</button><p>idle</p><script>
    async function load() { document.querySelector("p").textContent = (await (await fetch("/api/user")).json()).name; }
    ${script}
  </script>`;
  await page.route("/page", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto("/page", options);
}

test("waits for an idle network", async ({ page }) => {
  await open(page, "load()", { waitUntil: "networkidle" });
  expect(await page.locator("p").textContent()).toBe("Ada");
});

test("waits for an idle network after the page has dropped a response", async ({ page }) => {
  const script = `const stop = new AbortController();
    fetch("/api/region", { signal: stop.signal }).catch(() => {});
    load().then(() => stop.abort());`;
  await open(page, script, { waitUntil: "networkidle" });
  expect(await page.locator("p").textContent()).toBe("Ada");
});

test("polls for a short while", async ({ page }) => {
  await open(page, "");
  await page.getByRole("button").click();
  await expect.poll(() => page.locator("p").textContent(), { timeout: 1500 }).toBe("Ada");
});

test("looks for an absent API, in a script that is not the app's", async ({ page }) => {
  await open(page, "");
  expect(await page.evaluate(() => navigator.serviceWorker === undefined)).toBe(true);
});
