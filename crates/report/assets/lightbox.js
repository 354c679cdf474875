// Enlarges any screenshot that is clicked.

import { byId } from "./dom.js";

export function startLightbox() {
  const dialog = byId("lightbox", HTMLDialogElement);
  dialog.addEventListener("click", () => dialog.close());
  document.addEventListener("click", ({ target }) => {
    const picture = target instanceof Element && target.closest(".screenshot")?.querySelector("img, svg");
    if (!picture) return;
    const enlarged = picture.cloneNode(true);
    // A close-up opens as the whole screen.
    if (enlarged instanceof SVGElement) enlarged.setAttribute("viewBox", enlarged.dataset.whole ?? "");
    dialog.firstElementChild?.replaceWith(enlarged);
    dialog.showModal();
  });
}
