const { test, expect } = require("./fixtures.js");

// Repaired in the app: it drops a response to a query that is no longer in the field.
test("narrows the suggestions", async ({ page }) => {
  await page.goto("/stale-response.fixed.html");
  await page.getByLabel("City").fill("P");
  await page.getByLabel("City").fill("Par");
  await expect(page.getByRole("listitem")).toHaveText(["Paris"]);
  await page.getByRole("listitem").first().click();
  await expect(page.getByRole("status")).toHaveText("Flights to Paris");
});
