const { test, expect } = require("./fixtures.js");

// Flaky: if the test pauses for 300 ms between two keys, half of the word is saved too.
test("saves a draft", async ({ page }) => {
  await page.goto("/debounce.html");
  await page.getByLabel("Note").pressSequentially("tea");
  await expect(page.getByRole("listitem")).toHaveText(["tea"]);
});
