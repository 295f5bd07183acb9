import { test } from "node:test";
import { openApp } from "./support/app.mjs";
import { serveBuild } from "./support/vite.mjs";

test("Element Plus with Pinia: a table, a select and a dialog", async (t) => {
  const { tab, shows, looksLike } = await openApp(t, await serveBuild(t, "element-table"));
  await shows("h2", "4 个城市");
  await tab.type("#query", "l");
  await shows("td:last-child", "Lisboa");
  await looksLike("element-table", { "#book": "#409eff" });
  await tab.click(".seat");
  await tab.wait("document.querySelector('.el-select__popper[aria-hidden=false]:not([class*=enter])')");
  await tab.click(".sleeper");
  await tab.click("#book");
  await shows("#ticket", "卧铺");
});

test("Vant with Vue I18n: money, a date and a popup", async (t) => {
  const { tab, shows, looksLike } = await openApp(t, await serveBuild(t, "vant-checkout"));
  await shows("#fare .van-cell__value", "¥1,553.50");
  await tab.type("#name", "张三");
  await tab.click("#pay");
  await shows("#ticket", "张三 2025年1月29日");
  await looksLike("vant-checkout", { ".van-popup": "#ffffff" });
});
