import { showLines } from "../show-lines.js";

const cities = await (await fetch("/api/cities")).json();
const people = new Intl.NumberFormat("zh-CN", { notation: "compact" });
const names = cities.map(({ name }) => name).sort(new Intl.Collator("en").compare);
showLines(new Intl.ListFormat("en").format(names), people.format(cities[1].people * 1000));
