document.querySelector("#add").addEventListener("click", async () => {
  const response = await fetch("/api/cart?add=Teapot", { method: "POST" });
  const { items } = await response.json();
  document.querySelector("#items").innerHTML = items.map((item) => `<li>${item}</li>`).join("");
});

document.querySelector("#open").addEventListener("click", () => {
  document.querySelector("#cart").hidden = false;
});
