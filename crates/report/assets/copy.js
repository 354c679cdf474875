// Each button with `data-copies` puts the text of the element with that id on the clipboard.

const CONFIRMATION_MILLISECONDS = 2000;

export function startCopying() {
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLButtonElement) || !target.dataset.copies) return;
    const source = document.getElementById(target.dataset.copies);
    if (source) void copy(source, target);
  });
}

/** @param {HTMLElement} source @param {HTMLButtonElement} button */
async function copy(source, button) {
  button.dataset.label ??= button.textContent ?? "";
  try {
    await navigator.clipboard.writeText(source.textContent ?? "");
    button.textContent = "Copied";
  } catch {
    // A report that is served over plain HTTP has no clipboard.
    source.hidden = false;
    getSelection()?.selectAllChildren(source);
    button.textContent = "Selected: now copy it";
  }
  setTimeout(() => (button.textContent = button.dataset.label ?? ""), CONFIRMATION_MILLISECONDS);
}
