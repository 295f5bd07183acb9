const { test, expect } = require("./fixtures.js");

// Flaky: count() reads the page once, and the response may not have come yet.
test("adds a product to the cart", async ({ page }) => {
  await page.goto("/no-wait.html");
  await page.getByRole("button", { name: "Add to cart" }).click();
  await page.getByRole("button", { name: "Show cart" }).click();
  await expect(page.getByRole("heading", { name: "Your cart" })).toBeVisible();
  expect(await page.getByRole("listitem").count()).toBe(1);
});
