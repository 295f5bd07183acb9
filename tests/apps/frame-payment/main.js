import "../common.css";

const [frame, button, output] = ["iframe", "button", "output"].map((name) => document.querySelector(name));

addEventListener("load", () => (button.disabled = false));
button.onclick = () => frame.contentWindow.postMessage({ amount: 25 }, location.origin);
addEventListener("message", ({ source, data }) => {
  if (source === frame.contentWindow) output.textContent = data;
});
