// Shifts the date that the page sees: past the time that was fast-forwarded, or to the day that a baseline was recorded.

import { apply, construct, intercept, interceptAccessor } from "./intercept.js";

/** @returns {(milliseconds: number) => void} Adds to the shift. The date keeps running. */
export function installCalendar() {
  let shift = 0;
  const { Date: RealDate } = window;
  const realNow = RealDate.now;
  const now = () => realNow() + shift;
  intercept(RealDate, "now", now);
  window.Date = new Proxy(RealDate, {
    apply: () => String(new RealDate(now())),
    construct: (original, args, subclass) => construct(original, args.length > 0 ? args : [now()], subclass),
  });
  RealDate.prototype.constructor = window.Date;

  // These use the current time when they are given no date.
  intercept(Intl.DateTimeFormat.prototype, "formatToParts", (call, args) => ((args[0] ??= now()), call()));
  interceptAccessor(Intl.DateTimeFormat.prototype, "format", "get", (call) => {
    const bound = call();
    return (/** @type {unknown} */ date) => apply(bound, undefined, [date ?? now()]);
  });

  // The browser would take a cookie that lasts until the page's tomorrow for expired.
  interceptAccessor(Document.prototype, "cookie", "set", (call, args) => {
    if (shift !== 0) args[0] = String(args[0]).replace(/(;\s*expires\s*=)([^;]+)/i, (whole, name, date) => {
      const time = RealDate.parse(date);
      return Number.isNaN(time) ? whole : name + new RealDate(time - shift).toUTCString();
    });
    return call();
  });
  intercept(/** @type {any} */ (window).CookieStore?.prototype, "set", (call, args) => {
    if (args[0]?.expires) args[0] = { ...args[0], expires: args[0].expires - shift };
    return call();
  });

  return (milliseconds) => void (shift += Math.round(milliseconds));
}
