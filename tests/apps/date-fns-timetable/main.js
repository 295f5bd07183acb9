import { addBusinessDays, format, formatDistance, intlFormatDistance, parseISO } from "date-fns";
import { zhCN } from "date-fns/locale/zh-CN";
import { showLines } from "../show-lines.js";

const departure = parseISO("2025-01-31");
const arrival = addBusinessDays(departure, 2);
showLines(
  format(arrival, "PPPP", { locale: zhCN }),
  formatDistance(arrival, departure),
  intlFormatDistance(arrival, departure, { locale: "de" }),
);
