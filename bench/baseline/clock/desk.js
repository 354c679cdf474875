// A page that behaves the same each time, though its clock, dates and ids never repeat.

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const shortId = () => Math.random().toString(36).slice(2, 10);

function showTime() {
  const now = new Date();
  byId("clock").textContent = now.toLocaleTimeString();
  byId("today").textContent = now.toLocaleDateString(undefined, { dateStyle: "full" });
}

function showRoute() {
  const [, section, parcel] = location.hash.split("/");
  for (const id of ["desk", "help", "parcel"]) byId(id).hidden = id !== (section || "desk");
  byId("parcel-name").textContent = `Parcel ${parcel}`;
}

const linkNewParcel = () => byId("latest").setAttribute("href", `#/parcel/${crypto.randomUUID()}`);

byId("send").addEventListener("submit", (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const fields = new FormData(form);
  const speed = fields.has("express") ? "express" : "standard";
  byId("receipt").textContent =
    `${fields.get("size")} ${speed} parcel sent to ${fields.get("recipient")} at ${new Date().toLocaleTimeString()}. Your code is ${shortId()}.`;
  linkNewParcel();
  form.reset();
});
byId("clear").addEventListener("click", () => (byId("receipt").textContent = "Nothing sent yet."));
addEventListener("hashchange", showRoute);

// As a component library would.
for (const field of document.querySelectorAll("input, select")) field.id = `field-${shortId()}`;

setInterval(showTime, 1000);
showTime();
showRoute();
linkNewParcel();
