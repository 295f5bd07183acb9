// Repaired in the script: it waits for the heading too.
const assert = require("node:assert/strict");
const puppeteer = require("puppeteer-core");
const { startServer } = require("./server.js");

async function main() {
  const browser = await puppeteer.launch({
    executablePath: process.env.BROWSER_PATH,
    args: ["--no-sandbox"],
  });
  const server = await startServer();
  try {
    const page = await browser.newPage();
    await page.goto(`${server.url}/wrong-wait.html`);
    await page.waitForSelector("#orders li");
    await page.waitForFunction(() => document.querySelector("h1").textContent !== "Loading");
    assert.equal(await page.$eval("h1", (heading) => heading.textContent), "Orders of Ada");
  } finally {
    server.close();
    await browser.close();
  }
}

main();
