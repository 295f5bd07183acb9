async function hydrate() {
  const response = await fetch("/api/user");
  const user = await response.json();
  const like = document.querySelector("#like");
  like.addEventListener("click", () => {
    document.querySelector("[role=status]").textContent = `${user.name} likes this`;
  });
}

hydrate();
