const { test, expect } = require("./fixtures.js");

// Repaired in the test: it waits for the page that the redirect leads to.
test("subscribes to the local edition", async ({ page }) => {
  await page.goto("/late-redirect.html");
  await page.waitForURL(/region=Europe/);
  await expect(page.getByRole("heading")).toHaveText("Newsletter");
  await page.getByLabel("Email").fill("ada@example.com");
  await page.getByRole("button", { name: "Subscribe" }).click();
  await expect(page.getByRole("status")).toHaveText("ada@example.com gets news of Europe");
});
