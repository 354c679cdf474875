// An emulator's console, which `adb emu` talks to. It knows only calls.

import { createInterface } from "node:readline";
import { listen } from "../loopback.mjs";

/** @import { Device } from "../system/device.mjs" */

/** @param {Device} device */
export async function listenAsConsole(device) {
  const { port } = await listen((socket) => {
    socket.write("Android Console: Authentication required\r\nOK\r\n");
    const lines = createInterface(socket).on("error", () => socket.destroy());
    lines.on("line", (line) => (line === "quit" ? socket.end() : socket.write(`${answer(device, line)}\r\n`)));
  });
  return port;
}

/**
 * @param {Device} device
 * @param {string} line
 */
function answer(device, line) {
  const [command, action, number = ""] = line.trim().split(/ +/);
  if (command === "auth") return "Android Console: type 'help' for a list of commands\r\nOK";
  if (command !== "gsm") return "KO: unknown command, try 'help'";
  if (action !== "call" && action !== "cancel") return "KO:  bad sub-command";
  if (!/^[\d#+]+$/.test(number)) return "KO: bad phone number format, use digits, # and + only";

  device.journal("call", { action });
  if (action === "call") device.ring();
  else device.hangUp();
  return "OK";
}
