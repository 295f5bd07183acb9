const { test, expect } = require("./fixtures.js");

// Flaky: the response for "P" may come last, and replace the suggestions for "Par".
test("narrows the suggestions", async ({ page }) => {
  await page.goto("/stale-response.html");
  await page.getByLabel("City").fill("P");
  await page.getByLabel("City").fill("Par");
  await expect(page.getByRole("listitem")).toHaveText(["Paris"]);
  await page.getByRole("listitem").first().click();
  await expect(page.getByRole("status")).toHaveText("Flights to Paris");
});
