const note = document.querySelector("#note");
let timer;

function saveDraft() {
  const draft = document.createElement("li");
  draft.textContent = note.value;
  document.querySelector("#drafts").append(draft);
}

note.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(saveDraft, 300);
});
