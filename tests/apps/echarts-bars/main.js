// Draws on a canvas, or with ?svg in the address as SVG.

import * as echarts from "echarts";
import "../common.css";

const cities = await (await fetch("/api/cities")).json();
const output = document.querySelector("output");
const chart = echarts.init(document.getElementById("chart"), null, {
  renderer: location.search === "?svg" ? "svg" : "canvas",
});
chart.on("finished", () => (output.textContent ||= "drawn"));
chart.on("click", ({ name }) => (output.textContent = name));
chart.setOption({
  title: { text: "Thousands of people" },
  animationDuration: 200,
  xAxis: { data: cities.map(({ local }) => local) },
  yAxis: {},
  series: [{ type: "bar", color: "#2680c2", data: cities.map(({ people }) => people) }],
});
