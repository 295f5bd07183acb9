const { test, expect } = require("./fixtures.js");

// Flaky: the heading is there before the redirect too, and a late redirect empties the form.
test("subscribes to the local edition", async ({ page }) => {
  await page.goto("/late-redirect.html");
  await expect(page.getByRole("heading")).toHaveText("Newsletter");
  await page.getByLabel("Email").fill("ada@example.com");
  await page.getByRole("button", { name: "Subscribe" }).click();
  await expect(page.getByRole("status")).toHaveText("ada@example.com gets news of Europe");
});
