// Notices a page that is too busy to answer, however soon it recovers.

import type { BrowserContext, Page, Request } from "@playwright/test";

/** Calls `onHang` for each page that leaves a question unanswered for longer than `milliseconds`. */
export function watchForHangs(context: BrowserContext, milliseconds: number, onHang: (page: Page) => void) {
  const askedAt = new Map<Page, number>();
  // A page does not answer while it waits for the server to send the next.
  const navigations = new Set<Request>();
  context.on("request", (request) => request.isNavigationRequest() && navigations.add(request));
  context.on("response", (response) => navigations.delete(response.request()));
  context.on("requestfailed", (request) => navigations.delete(request));

  const timer = setInterval(() => {
    const now = performance.now();
    for (const page of context.pages()) {
      const since = askedAt.get(page);
      if (since === undefined) {
        askedAt.set(page, now);
        void page.evaluate("0").catch(() => {}).then(() => askedAt.delete(page));
      } else if (navigations.size > 0) {
        askedAt.set(page, now);
      } else if (now - since > milliseconds) {
        askedAt.set(page, Infinity);
        onHang(page);
      }
    }
  }, 25);
  context.on("close", () => clearInterval(timer));
}
