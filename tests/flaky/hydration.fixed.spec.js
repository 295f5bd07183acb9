const { test, expect } = require("./fixtures.js");

// Repaired in the app: the button is disabled until it works, and click() waits for that.
test("likes an article", async ({ page }) => {
  await page.goto("/hydration.fixed.html");
  await page.getByRole("button", { name: "Like" }).click();
  await expect(page.getByRole("status")).toHaveText("Ada likes this");
});
