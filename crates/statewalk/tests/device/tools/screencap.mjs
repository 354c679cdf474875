// `screencap -p`: a PNG with a box for each widget.

import { deflateSync } from "node:zlib";
import { crc32 } from "../system/crc32.mjs";
import { shownChildren } from "../system/widgets.mjs";
import { failure } from "./replies.mjs";

/** @import { Bounds, Widget } from "../system/widgets.mjs" */

const COLOURS = { paper: "fafafaff", edge: "607d8bff", control: "bbdefbff", text: "263238ff", keyboard: "9e9e9eff" };

/** @type {import("./replies.mjs").Tool} */
export const screencap = (device, words) => {
  if (words.join(" ") !== "-p") return failure("usage: screencap [-hp] [-d display-id] [FILENAME]");
  // A window with FLAG_SECURE gives nothing on some versions.
  if (device.faults.strike("screenshot-empty")) return { code: 1 };
  const { root, screen } = device.top;
  const [width, height] = device.size;
  // Each row starts with a byte for its filter.
  const stride = 1 + 4 * width;
  const rows = Buffer.alloc(stride * height);

  /** @type {(bounds: Bounds, colour: string) => void} */
  const fill = ([left, top, right, bottom], colour) => {
    const [from, to, pixel] = [Math.max(left, 0), Math.min(right, width), Buffer.from(colour, "hex")];
    for (let y = Math.max(top, 0); y < Math.min(bottom, height) && from < to; y++) {
      rows.fill(pixel, y * stride + 1 + 4 * from, y * stride + 1 + 4 * to);
    }
  };
  /** @param {Widget} widget */
  const draw = (widget) => {
    const [left, top, right, bottom] = widget.bounds ?? [0, 0, 0, 0];
    const middle = (top + bottom) >> 1;
    fill([left + 2, top + 2, right - 2, bottom - 2], COLOURS.edge);
    fill([left + 3, top + 3, right - 3, bottom - 3], widget.onTap ? COLOURS.control : COLOURS.paper);
    fill([left + 10, middle - 3, Math.min(left + 10 + 7 * (widget.text?.length ?? 0), right - 10), middle + 3], COLOURS.text);
    shownChildren(widget).forEach(draw);
  };
  fill([0, 0, width, height], COLOURS.paper);
  draw(root);
  fill([0, device.keyboardTop, width, height], COLOURS.keyboard);

  device.journal("screenshot", { screen: screen.name });
  const header = Buffer.concat([bigEndian(width), bigEndian(height), Buffer.of(8, 6, 0, 0, 0)]);
  const chunks = [chunk("IHDR", header), chunk("IDAT", deflateSync(rows, { level: 1 })), chunk("IEND", Buffer.alloc(0))];
  return { out: Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), ...chunks]) };
};

/** @param {number} value */
const bigEndian = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");

/**
 * @param {string} type
 * @param {Buffer} data
 */
function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([bigEndian(data.length), body, crc32(body).reverse()]);
}
