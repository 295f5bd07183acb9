async function showUser() {
  const response = await fetch("/api/user");
  const user = await response.json();
  document.querySelector("h1").textContent = `Orders of ${user.name}`;
}

async function showOrders() {
  const response = await fetch("/api/orders");
  const orders = await response.json();
  document.querySelector("#orders").innerHTML = orders.map((name) => `<li>${name}</li>`).join("");
}

showUser();
showOrders();
