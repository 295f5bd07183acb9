const { test, expect } = require("./fixtures.js");

// Flaky: the second tab may read the storage before the first tab has written to it.
test("stays signed in in a second tab", async ({ page, context }) => {
  await page.goto("/two-pages.html");
  await page.getByRole("button", { name: "Sign in" }).click();
  const second = await context.newPage();
  await second.goto("/two-pages.html");
  await expect(second.getByRole("status")).toHaveText("Hello, Ada");
});
