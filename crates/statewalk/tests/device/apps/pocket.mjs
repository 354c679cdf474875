// An app with tabs, a list, a calculator, a permission dialog, and a crash four taps deep.

import { Pages, button, column, frame, label, row } from "../system/widgets.mjs";

/** @import { Activity, App } from "../system/phone.mjs" */
/** @import { Widget } from "../system/widgets.mjs" */

const NOTES = ["Milk", "Dentist", "Passport", "Tyres", "Rent", "Bulbs"];

/** Each sum is a new text and each result a new first item, so there is no end to its states at level 5. */
function calculator() {
  let sum = "";
  /** @type {string[]} */
  const results = ["0 = 0", "0 = 0"];
  /** @type {(key: string, id: string) => Widget} */
  const key = (key, id) => button(key, () => (sum += key), { id });
  const total = () => {
    results.unshift(`${sum || 0} = ${sum.split("+").reduce((total, term) => total + Number(term), 0)}`);
    sum = "";
  };
  return () => {
    const tape = { ...new Pages().list("tape", results.slice(0, 2).map((result) => label(result))), onScroll() {} };
    return column(tape, label(sum, { id: "sum" }), row(key("1", "one"), key("+", "plus"), button("=", total, { id: "equals" })));
  };
}

/** @type {Activity} */
const main = (phone) => {
  let tab = "Notes";
  let hasPhoto = false;
  const pages = new Pages();
  const takePhoto = () => phone.request("camera", (isGranted) => (hasPhoto = isGranted));
  /** @type {Record<string, () => Widget>} */
  const tabs = {
    Notes: () => pages.list("notes", NOTES.map((note) => ({ ...row(label(note)), id: "note", onTap: () => phone.start(".NoteActivity", note) }))),
    Calculator: calculator(),
    // With a photo it has one more button in the same layout, which only level 4 sees.
    More: () => {
      const discard = button("Discard photo", () => (hasPhoto = false), { isHidden: !hasPhoto });
      return column(frame(button("Settings", () => phone.start(".SettingsActivity"))), row(button("Take photo", takePhoto), discard));
    },
  };
  return () => {
    const bar = row(...Object.keys(tabs).map((name) => button(name, () => (tab = name), { isSelected: tab === name })));
    return { name: tab === "More" && hasPhoto ? "More with a photo" : tab, content: column(bar, { ...tabs[tab](), weight: 8 }) };
  };
};

/** @type {App} */
export const pocket = {
  package: "com.example.pocket",
  activities: {
    ".MainActivity": main,
    ".NoteActivity": (phone, note) => () => ({ name: "Note", content: column(label(String(note)), button("Done", () => phone.finish())) }),
    ".SettingsActivity": (phone) => () => ({
      name: "Settings",
      content: column(label("Settings"), button("Storage", () => phone.start(".SettingsActivity$Storage"))),
    }),
    ".SettingsActivity$Storage": (phone) => () => ({
      name: "Storage",
      content: column(label("Storage"), button("Compact", () => phone.crash("java.lang.IllegalStateException: the database is closed", "Storage.compact"))),
    }),
  },
};
