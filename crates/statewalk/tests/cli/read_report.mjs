// node read_report.mjs REPORT BROWSER
// Opens a report as its reader would, and prints what each card shows and what its buttons copy, as JSON.

import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";

const [report, executablePath] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"] });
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
console.log(JSON.stringify({ cards, decisions, errors, text: await page.locator("body").innerText() }));
await browser.close();
