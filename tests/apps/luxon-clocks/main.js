import { DateTime, Duration } from "luxon";
import { showLines } from "../show-lines.js";

// An hour before summer time begins in Lisbon.
const start = DateTime.fromISO("2025-03-30T00:00", { zone: "Europe/Lisbon", locale: "en-US" });
const end = start.plus({ hours: 2 });
showLines(
  end.toLocaleString(DateTime.DATETIME_FULL),
  end.setZone("Asia/Shanghai").setLocale("zh-CN").toFormat("cccc HH:mm ZZZZZ"),
  end.toRelative({ base: start }),
  Duration.fromObject({ days: 1, hours: 2 }, { locale: "en-US" }).toHuman(),
  DateTime.fromFormat("3. März 2025", "d. LLLL yyyy", { locale: "de" }).toISODate(),
);
