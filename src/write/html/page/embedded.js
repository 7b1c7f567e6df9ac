// Hands the page the records that follow it in the same file.

document.addEventListener("DOMContentLoaded", () => {
  const lines = document.getElementById("records").textContent.split("\n");
  // Every whole record ends its line.
  if (lines.pop()) toposift.notify("This file was cut short, so texts are missing from its end.");
  toposift.add(lines.filter(Boolean).map((line) => JSON.parse(line)));
});
