const { test, expect } = require("./fixtures.js");

// Repaired in the test: toHaveCount() waits.
test("adds a product to the cart", async ({ page }) => {
  await page.goto("/no-wait.html");
  await page.getByRole("button", { name: "Add to cart" }).click();
  await page.getByRole("button", { name: "Show cart" }).click();
  await expect(page.getByRole("heading", { name: "Your cart" })).toBeVisible();
  await expect(page.getByRole("listitem")).toHaveCount(1);
});
