const { test, expect } = require("./fixtures.js");

// Repaired in the test: only the last draft is certain, however fast the keys come.
test("saves a draft", async ({ page }) => {
  await page.goto("/debounce.html");
  await page.getByLabel("Note").pressSequentially("tea");
  await expect(page.getByRole("listitem").last()).toHaveText("tea");
});
