import "./common.css";

/** Makes these the items of the page's list. */
export function showLines(...lines) {
  const items = lines.map((textContent) => Object.assign(document.createElement("li"), { textContent }));
  document.querySelector("ul").replaceChildren(...items);
}
