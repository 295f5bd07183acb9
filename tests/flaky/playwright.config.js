const { defineConfig } = require("@playwright/test");

module.exports = defineConfig({
  timeout: 10_000,
  expect: { timeout: 2000 },
  use: { launchOptions: { executablePath: process.env.BROWSER_PATH } },
});
