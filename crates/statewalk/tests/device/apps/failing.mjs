// Apps that each fail in one way, or only seem to.

import { Pages, button, column, label } from "../system/widgets.mjs";
import { app, page } from "./one-screen.mjs";

/** @import { Phone } from "../system/phone.mjs" */

/** @type {(phone: Phone, occasion: string) => () => void} */
const crashOn = (phone, occasion) => () => phone.crash(`java.lang.IllegalStateException: ${occasion}`, "Main.handle");

export const crashOnTap = app("tap", page("Home", (phone) => [button("Save", crashOn(phone, "tapped"))]));

export const crashOnLongPress = app("press", page("Home", (phone) => [button("Photo", () => {}, { onLongPress: crashOn(phone, "pressed") })]));

export const crashOnRotation = app("rotation", page("Home", undefined, (phone) => ({ onRotate: crashOn(phone, "rotated") })));

export const crashOnReturn = app("comeback", page("Home", undefined, (phone) => ({ onReturn: crashOn(phone, "returned") })));

export const crashOnCall = app("call", page("Home", undefined, (phone) => ({ onCall: crashOn(phone, "called") })));

export const crashAtStart = app("start", (phone) => {
  crashOn(phone, "started")();
  return page("Home")(phone);
});

export const crashAfterScrolling = app("scroll", (phone) => {
  const pages = new Pages();
  const items = () => [label("One"), label("Two"), label("Three"), label("Four"), label("Five"), button("Last", crashOn(phone, "scrolled"))];
  return () => ({ name: "List", content: pages.list("items", items()) });
});

export const crashInMenu = app("menu", (phone) => {
  let isOpen = false;
  const toggle = () => (isOpen = !isOpen);
  return () => {
    if (!isOpen) return { name: "Home", content: column(label("Home")), onMenu: toggle };
    const content = column(column(button("Export", crashOn(phone, "chosen"))));
    return { name: "Menu", window: phone.api < 26 ? "PopupWindow:7f3b2c1" : "Pop-Up Window", content, onMenu: toggle, onBack: toggle };
  };
});

/** Two buttons meet one bug, whose message differs each time, and a third meets another. */
export const twoCauses = app(
  "causes",
  page("Home", (phone) => {
    /** @param {number} index */
    const overrun = (index) => () => phone.crash(`java.lang.ArrayIndexOutOfBoundsException: length=3; index=${index}`, "Shelf.item");
    return [button("Fourth", overrun(3)), button("Ninth", overrun(8)), button("Share", () => phone.crash("java.lang.NullPointerException", "Sharing.send"))];
  }),
);

export const nativeCrash = app(
  "codec",
  page("Home", (phone) => [button("Decode", () => phone.crashNatively("decode_frame")), button("Encode", () => phone.crashNatively("encode_frame", "no key frame"))]),
);

export const notResponding = app("busy", page("Home", (phone) => [button("Sync", () => phone.freezeAtOnce())]));

export const frozen = app("frozen", page("Home", (phone) => [button("Sync", () => phone.freeze())]));

/** Its service runs in a process of its own, so the screen stays. */
export const crashInService = app(
  "worker",
  page("Home", (phone) => [button("Upload", () => phone.crashElsewhere("com.example.worker:upload", "java.lang.IllegalStateException: uploaded", "Upload.run"))]),
);

/** Another app crashes, whose name begins as its own does. */
export const bystander = app(
  "bystander",
  page("Home", (phone) => [button("Share", () => phone.crashElsewhere("com.example.bystander.other", "java.lang.NullPointerException", "Inbox.receive"))]),
);
