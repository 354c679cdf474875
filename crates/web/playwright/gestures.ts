// Gestures that Playwright has no single call for.

import type { Locator, Page } from "@playwright/test";

type Point = { x: number; y: number };

async function pointOn(target: Locator, position?: Point): Promise<Point> {
  await target.hover({ position, trial: true });
  const box = await target.boundingBox();
  if (!box) throw new Error(`${target} is not visible.`);
  return { x: box.x + (position?.x ?? box.width / 2), y: box.y + (position?.y ?? box.height / 2) };
}

/** Drags with the mouse, by so many pixels. */
export async function drag(target: Locator, by: Point, position?: Point) {
  const [{ x, y }, { mouse }] = [await pointOn(target, position), target.page()];
  await mouse.move(x, y);
  await mouse.down();
  for (const part of [0.1, 0.5, 0.98, 1]) await mouse.move(x + by.x * part, y + by.y * part);
  await mouse.up();
}

/** Swipes by so many pixels, or taps if that is none. It needs Chromium. */
export async function touch(target: Locator, by: Point, position?: Point) {
  const { x, y } = await pointOn(target, position);
  const session = await target.page().context().newCDPSession(target.page());
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
  for (const part of by.x || by.y ? [0.3, 0.7, 1] : []) {
    const touchPoints = [{ x: x + by.x * part, y: y + by.y * part }];
    await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints });
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

/** Leaves the field that has the focus, so that keys go to the page. */
export function blur(page: Page) {
  return page.evaluate(() => (document.activeElement as HTMLElement | null)?.blur());
}
