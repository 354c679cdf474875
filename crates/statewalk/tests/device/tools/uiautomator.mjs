// `uiautomator dump`, and each way in which it fails.

import { dirname } from "node:path/posix";
import { isFolder } from "./files.mjs";
import { failure } from "./replies.mjs";

/** @import { Device } from "../system/device.mjs" */

/** @type {import("./replies.mjs").Tool} */
export const uiautomator = (device, [command, ...words]) => {
  if (command !== "dump") return failure("Usage: uiautomator <subcommand> [options]");
  const { api, faults } = device;
  const path = words.find((word) => !word.startsWith("-")) ?? "/sdcard/window_dump.xml";
  if (faults.strike("other-anr")) device.reportNotResponding("com.android.browser", device.newPid(), "com.android.browser/.BrowserActivity");
  const { screen, root, owner } = device.top;

  if (faults.strike("dump-killed")) {
    const frames = ["com.android.commands.uiautomator.DumpCommand.run(DumpCommand.java:74)"];
    device.log.javaCrash(undefined, device.newPid(), "java.lang.IllegalStateException: UiAutomationService already registered!", frames);
    return failure("Killed", 137);
  }
  if (screen.isRestless || faults.strike("dump-not-idle")) return failure("ERROR: could not get idle state.", 0);
  if (device.isAsleep || device.isStuck || faults.strike("dump-null-root")) {
    return failure("ERROR: null root node returned by UiTestAutomationBridge.", 0);
  }

  const whole = `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="${device.rotation}">${node(device, owner, root, 0)}</hierarchy>`;
  const xml = faults.strike("dump-cut-off") ? whole.slice(0, whole.length / 2) : whole;
  const success = `UI ${api < 35 ? "hierchary" : "hierarchy"} dumped to: ${path}\n`;
  if (path === "/dev/tty") return { out: xml + success };
  if (isFolder(dirname(path)) && !faults.strike("dump-unwritten")) {
    device.files.set(path, Buffer.from(xml));
    device.journal("dump", { owner, screen: screen.name });
  }
  return { out: success, code: faults.strike("dump-exit-code") ? 1 : 0 };
};

/**
 * @param {Device} device
 * @param {string} owner
 * @param {import("../system/widgets.mjs").Widget} widget
 * @param {number} index
 * @returns {string}
 */
function node(device, owner, widget, index) {
  if (widget.isHidden) return "";
  const { id = "", field, bounds = [0, 0, 0, 0] } = widget;
  const attributes = {
    index,
    text: widget.text ?? "",
    "resource-id": id === "" || id.includes(":") ? id : `${owner}:id/${id}`,
    class: widget.type,
    package: owner,
    "content-desc": widget.description ?? "",
    checkable: widget.isChecked !== undefined,
    checked: Boolean(widget.isChecked),
    clickable: Boolean(widget.onTap ?? field),
    enabled: !widget.isDisabled,
    focusable: Boolean(widget.onTap ?? field),
    focused: field !== undefined && field === device.focusedField,
    scrollable: Boolean(widget.onScroll),
    "long-clickable": Boolean(widget.onLongPress ?? field),
    password: Boolean(field?.isPassword),
    selected: Boolean(widget.isSelected),
    bounds: `[${bounds.slice(0, 2)}][${bounds.slice(2)}]`,
    ...(device.api >= 35 && { "drawing-order": index + 1, hint: field?.hint ?? "" }),
    ...widget.claims,
  };
  const tag = `<node ${Object.entries(attributes).map(([name, value]) => `${name}="${escaped(String(value))}"`).join(" ")}`;
  const children = (widget.children ?? []).map((child, index) => node(device, owner, child, index)).join("");
  return children ? `${tag}>${children}</node>` : `${tag} />`;
}

/** @param {string} text */
function escaped(text) {
  /** @type {Record<string, string>} */
  const entities = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
  return text.replace(/[&<>"\n\t\u{10000}-\u{10ffff}]/gu, (character) => entities[character] ?? `&#${character.codePointAt(0)};`);
}
