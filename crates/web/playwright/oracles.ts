// What the tests of junk text, lost data, leaks and traps ask of a page.

import { type Page } from "@playwright/test";

/** The text of the page and its frames, and the values of their fields. */
export async function shownText(page: Page) {
  const read = () => {
    const within = (root: ParentNode): string[] =>
      Array.from(root.querySelectorAll<HTMLInputElement>("*")).flatMap((element) => {
        const isShown = element.checkVisibility();
        const texts = Array.from(element.childNodes, (node) => (node.nodeType === Node.TEXT_NODE ? (node.nodeValue ?? "") : ""));
        const own = isShown ? [element.matches("input, textarea") ? element.value : texts.join("")] : [];
        return element.shadowRoot ? [...own, ...within(element.shadowRoot)] : own;
      });
    return within(document).join("\n");
  };
  return (await Promise.all(page.frames().map((frame) => frame.evaluate(read).catch(() => "")))).join("\n");
}

/** How many nodes and listeners the page holds after garbage collection. */
export async function retained(page: Page) {
  const session = await page.context().newCDPSession(page);
  // What the first collection frees may hold more.
  for (let round = 0; round < 2; round++) await session.send("HeapProfiler.collectGarbage");
  const { nodes, jsEventListeners } = await session.send("Memory.getDOMCounters");
  await session.detach();
  return nodes + jsEventListeners;
}

/** Returns a function that says whether the dialog with this text was open at an earlier call, and is closed now. */
export function watchDialog(page: Page, text: RegExp) {
  const dialog = page.locator("dialog, [role=dialog], [role=alertdialog]").filter({ hasText: text }).locator("visible=true");
  let wasOpen = false;
  return async () => {
    const isOpen = (await dialog.count()) > 0;
    wasOpen ||= isOpen;
    return wasOpen && !isOpen;
  };
}
