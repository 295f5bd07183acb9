function showUser() {
  const name = localStorage.getItem("user");
  document.querySelector("[role=status]").textContent = name ? `Hello, ${name}` : "Signed out";
}

document.querySelector("#sign-in").addEventListener("click", async () => {
  const response = await fetch("/api/user", { method: "POST" });
  const user = await response.json();
  localStorage.setItem("user", user.name);
  showUser();
});

showUser();
