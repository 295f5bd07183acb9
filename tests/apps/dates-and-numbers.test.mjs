import { test } from "node:test";
import { openApp } from "./support/app.mjs";
import { serveBuild } from "./support/vite.mjs";

test("date-fns: its own locales, and Intl's", async (t) => {
  const { shows } = await openApp(t, await serveBuild(t, "date-fns-timetable"));
  await shows("li", "2025年2月4日 星期二", "4 days", "in 4 Tagen");
});

test("Luxon: time zones, summer time, durations and parsing", async (t) => {
  const { shows } = await openApp(t, await serveBuild(t, "luxon-clocks"));
  await shows(
    "li",
    "March 30, 2025 at 3:00 AM GMT+1",
    "星期日 10:00 中国标准时间",
    "in 2 hours",
    "1 day, 2 hours",
    "2025-03-03",
  );
});

test("Intl: a sorted list and a compact number", async (t) => {
  const { shows } = await openApp(t, await serveBuild(t, "intl-census"));
  await shows("li", "Bangkok, Beijing, Bergen, and Lisbon", "2189万");
});
