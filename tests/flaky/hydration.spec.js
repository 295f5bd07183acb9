const { test, expect } = require("./fixtures.js");

// Flaky: the button is on the page before it has a listener, and an early click is lost.
test("likes an article", async ({ page }) => {
  await page.goto("/hydration.html");
  await page.getByRole("button", { name: "Like" }).click();
  await expect(page.getByRole("status")).toHaveText("Ada likes this");
});
