// Driving the live tabs of the Processes view.

import { click } from "./harness.mjs";

export const dataUrl = (html) => `data:text/html,${encodeURIComponent(html)}`;

export async function enterAddress(page, address) {
  await click(page, "[name=target]");
  await page.$eval("[name=target]", (field) => field.select());
  await page.keyboard.sendCharacter(address);
  await page.keyboard.press("Enter");
}

/** Clicks at a point of the tab's own viewport. */
export async function clickInTab(page, tab, x, y) {
  const canvas = await page.waitForSelector(`[data-tab="${tab}"] [data-drawn] canvas`);
  const scale = await canvas.evaluate((each) => each.getBoundingClientRect().width / each.width);
  await canvas.click({ offset: { x: x * scale, y: y * scale } });
}

export async function openTab(page, tab, html) {
  await enterAddress(page, dataUrl(html));
  await page.waitForSelector(`[data-tab="${tab}"] [data-drawn]`);
  await page.waitForFunction(() => document.querySelector("[name=target]").value === "");
}

export function waitForColour(page, tab, rgb) {
  const shows = (tab, rgb) => {
    const pen = document.querySelector(`[data-tab="${tab}"] canvas`).getContext("2d");
    return pen.getImageData(50, 300, 1, 1).data.slice(0, 3).join() === rgb;
  };
  return page.waitForFunction(shows, {}, tab, rgb);
}
