import Chart from "chart.js/auto";
import "../common.css";

const cities = await (await fetch("/api/cities")).json();
const showTicks = ({ chart }) =>
  (document.querySelector("output").textContent = chart.scales.y.ticks.at(-1).label);

new Chart(document.querySelector("canvas"), {
  type: "bar",
  data: {
    labels: cities.map(({ local }) => local),
    datasets: [
      { label: "Thousands of people", backgroundColor: "#2680c2", data: cities.map(({ people }) => people) },
    ],
  },
  options: { locale: "en-US", animation: { duration: 200, onComplete: showTicks } },
});
