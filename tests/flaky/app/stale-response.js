const city = document.querySelector("#city");
const suggestions = document.querySelector("#suggestions");

city.addEventListener("input", async () => {
  const query = city.value;
  const response = await fetch(`/api/cities?q=${encodeURIComponent(query)}`);
  const names = await response.json();
  suggestions.innerHTML = names.map((name) => `<li>${name}</li>`).join("");
});

suggestions.addEventListener("click", (event) => {
  document.querySelector("[role=status]").textContent = `Flights to ${event.target.textContent}`;
});
