const region = new URLSearchParams(location.search).get("region");

async function goToLocalEdition() {
  const response = await fetch("/api/region");
  const visitor = await response.json();
  location.replace(`?region=${visitor.region}`);
}

if (!region) goToLocalEdition();

document.querySelector("#subscribe").addEventListener("click", () => {
  const email = document.querySelector("#email").value;
  const status = document.querySelector("[role=status]");
  status.textContent = email ? `${email} gets news of ${region ?? "the world"}` : "Enter your email";
});
