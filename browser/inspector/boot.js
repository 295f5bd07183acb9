/** @type {Boot} */
export const boot = JSON.parse(document.getElementById("boot")?.textContent ?? "");
boot.lessons ??= [];
