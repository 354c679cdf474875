// Reports each real input that reaches the page. Events within 10 ms of one another are one input.

let last = -Infinity;

/** @param {Event} event */
function report({ isTrusted, timeStamp }) {
  if (!isTrusted) return;
  if (timeStamp - last > 10) navigator.sendBeacon("/__seen/input");
  last = timeStamp;
}

for (const type of ["pointerdown", "keydown", "beforeinput", "wheel"]) addEventListener(type, report, { capture: true, passive: true });
