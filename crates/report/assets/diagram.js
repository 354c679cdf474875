// Shows the route of the state that is pointed at or selected in a class's diagram.

export function startDiagrams() {
  for (const diagram of document.querySelectorAll(".diagram")) {
    const spots = [...diagram.querySelectorAll(".spot")];
    const panels = [...diagram.querySelectorAll(".about")];
    let selected = 0;
    /** @param {number} shown */
    const show = (shown) => panels.forEach((panel, index) => panel.toggleAttribute("hidden", index !== shown));
    spots.forEach((spot, index) => {
      spot.addEventListener("pointerenter", () => show(index));
      spot.addEventListener("pointerleave", () => show(selected));
      spot.addEventListener("focus", () => show((selected = index)));
    });
  }
}
