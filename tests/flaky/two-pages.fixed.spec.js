const { test, expect } = require("./fixtures.js");

// Repaired in the test: the second tab opens once the first one is signed in.
test("stays signed in in a second tab", async ({ page, context }) => {
  await page.goto("/two-pages.html");
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByRole("status")).toHaveText("Hello, Ada");
  const second = await context.newPage();
  await second.goto("/two-pages.html");
  await expect(second.getByRole("status")).toHaveText("Hello, Ada");
});
