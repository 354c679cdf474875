// Apps that go wrong without a word in the log, each beside a twin that does not.

import { Field, button, column, label } from "../system/widgets.mjs";
import { app } from "./one-screen.mjs";

/**
 * @param {string} name
 * @param {"onRotate" | "onReturn" | undefined} forgetsOn
 * @param {string} id Of its field.
 */
const draft = (name, forgetsOn, id = "title") =>
  app(name, () => {
    let field = new Field(id, id);
    const forgetting = forgetsOn && { [forgetsOn]: () => (field = new Field(id, id)) };
    return () => ({ name: "Draft", content: column(label("Draft"), field.widget), ...forgetting });
  });

export const forgetsOnRotation = draft("rotating", "onRotate");
export const forgetsOnReturn = draft("returning", "onReturn");
export const keepsItsDraft = draft("keeping", undefined);
export const clearsItsSearch = draft("searching", "onReturn", "search");

/** @param {string} name @param {string} total */
const till = (name, total) =>
  app(name, () => {
    let shown = "Nothing yet";
    return () => ({ name: "Till", content: column(label(shown), button("Add up", () => (shown = total))) });
  });

export const showsJunk = till("junk", "Total: NaN");
export const explainsJunk = till("explaining", "The total is not NaN");
