// Enlarges any screenshot that is clicked.

import { byId } from "./dom.js";

export function startLightbox() {
  const dialog = byId("lightbox", HTMLDialogElement);
  const enlarged = dialog.getElementsByTagName("img")[0];
  dialog.addEventListener("click", () => dialog.close());
  document.addEventListener("click", ({ target }) => {
    const picture = target instanceof Element && target.closest(".screenshot")?.querySelector("img");
    if (!picture) return;
    enlarged.src = picture.src;
    enlarged.alt = picture.alt;
    dialog.showModal();
  });
}
