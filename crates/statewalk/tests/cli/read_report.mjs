// node read_report.mjs REPORT BROWSER
// Opens a report as its reader would. Prints what each card shows, what its buttons copy, and what is wrong with the page, as JSON.

import { pathToFileURL } from "node:url";
import { chromium, firefox } from "@playwright/test";
import axe from "axe-core";

const [report, executablePath] = process.argv.slice(2);
const inFirefox = process.env.STATEWALK_TEST_BROWSER === "firefox";
const firefoxUserPrefs = { "dom.events.testing.asyncClipboard": true, "network.dns.disabled": true };
const browser = await (inFirefox ? firefox.launch({ executablePath, channel: "moz-firefox", firefoxUserPrefs }) : chromium.launch({ executablePath }));
const page = await browser.newPage(inFirefox ? {} : { permissions: ["clipboard-read", "clipboard-write"] });
const errors = [];
page.on("pageerror", (error) => errors.push(error.message));
page.on("console", (message) => errors.push(message.text()));
await page.goto(pathToFileURL(report).href);
await page.locator("details.test").evaluateAll((all) => all.forEach((fold) => fold.setAttribute("open", "")));

async function copiedBy(within) {
  const texts = [];
  for (const button of await within.locator("button.copy").all()) {
    await button.click();
    await button.filter({ hasText: "Copied" }).waitFor();
    texts.push(await page.evaluate("navigator.clipboard.readText()"));
  }
  return texts;
}

/** For each picture, the size of each mark that lies wholly within what is shown of it. */
const marksIn = (card) =>
  card.locator(".screenshot").evaluateAll((all) =>
    all.map((picture) => {
      const view = picture.querySelector("svg")?.viewBox.baseVal;
      const boxes = Array.from(picture.querySelectorAll("rect"), (mark) => mark.getBBox());
      const isShown = ({ x, y, width, height }) => x >= view.x && y >= view.y && x + width <= view.x + view.width && y + height <= view.y + view.height;
      return boxes.filter(isShown).map(({ width, height }) => [width, height]);
    }),
  );

const cards = [];
for (const card of await page.locator("article.finding").all()) {
  const texts = (selector) => card.locator(selector).allTextContents();
  await card.locator(".permalink").click();
  cards.push({
    text: await card.innerText(),
    isLinked: await card.evaluate((element) => element.matches(":target")),
    marks: await marksIn(card),
    log: await texts(".log li"),
    failingLine: await texts(".source .failing"),
    drawn: await texts(".sketch .differs"),
    copied: await copiedBy(card),
  });
}
const decisions = await copiedBy(page.locator(".decisions"));
const routes = await page.locator("#routes tbody tr:visible").allInnerTexts();
const text = await page.locator("body").innerText();

await page.locator("details").evaluateAll((all) => all.forEach((fold) => fold.setAttribute("open", "")));
await page.evaluate(axe.source);
// Playwright cannot change the theme of a stock Firefox.
for (const [width, colorScheme] of [[1280, "light"], [375, "dark"]]) {
  await page.setViewportSize({ width, height: 800 });
  if (!inFirefox) await page.emulateMedia({ colorScheme });
  await page.evaluate("new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))");
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  errors.push(...serious.map(({ id, nodes }) => `${id} at ${width} px: ${nodes[0].html} ${nodes[0].failureSummary}`));
  if ((await page.evaluate("document.documentElement.scrollWidth")) > width) errors.push(`The page is wider than ${width} px.`);
}
console.log(JSON.stringify({ cards, decisions, errors, routes, text }));
await browser.close();
