// Tapping an origin mark says what it means, and does nothing to any control that the mark is part of.

const marks = document.getElementById("marks");

function explain(event) {
  const mark = event.target.closest(".origin:not(.override)");
  if (!mark || marks.contains(mark)) return;
  event.preventDefault();
  event.stopPropagation();
  for (const line of marks.children) line.ariaCurrent = mark.classList.contains(line.dataset.origin);
  marks.togglePopover(true);
}

document.addEventListener("click", explain, true);
marks.addEventListener("click", () => marks.hidePopover());
