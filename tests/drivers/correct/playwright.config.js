module.exports = {
  ...require("../../flaky/playwright.config.js"),
  timeout: 60_000,
  expect: { timeout: 10_000 },
};
