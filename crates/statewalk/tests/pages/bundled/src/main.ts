import { pad } from "pad";
import { checkOut, refund } from "./cart";

// Offsets count these twice, and bytes four times.
document.title = pad("🛒🛒🛒🛒🛒🛒🛒🛒🛒🛒🛒🛒🛒🛒🛒🛒");

const onPay = (event: Event): void => {
  checkOut(event.type);
};

Object.assign(window, { checkOut, refund, onPay });
document.querySelector("button")!.addEventListener("click", onPay);
