import { entries, set, update } from "idb-keyval";
import { showLines } from "../show-lines.js";

await Promise.all([update("visits", (count = 0) => count + 1), set("seen", new Set(["北京"]))]);
showLines(...(await entries()).map(([key, value]) => `${key}: ${value instanceof Set ? [...value] : value}`));
