import { expect, test, type Locator, type Page, type Request } from "@playwright/test";

/** What has gone wrong in the page so far. */
const problems: string[] = [];
/** For the coming confirms and prompts: `false` cancels, and a text is typed. The rest are accepted. */
const answers: (boolean | string)[] = [];
/** For the coming file choosers. */
const files: { name: string; mimeType: string; base64: string }[] = [];
const requests = new Set<Request>();
let latest: Page;

test.beforeEach(async ({ page, baseURL }) => {
  problems.length = answers.length = files.length = 0;
  const note = (problem: string) => problems.push(problem.replaceAll(`${new URL(baseURL!).origin}/`, "/"));
  const watch = (opened: Page) => {
    latest = opened;
    opened.on("pageerror", (error) => note(`uncaught ${error.name}: ${error.message}`));
    opened.on("console", (message) => message.type() === "error" && note(`logged ${message.text()}`));
    opened.on("request", (request) => /document|script|fetch|xhr/.test(request.resourceType()) && requests.add(request));
    opened.on("requestfailed", (request) => {
      requests.delete(request);
      if (!request.failure()?.errorText.includes("ABORTED")) note(`${request.method()} ${request.url().split("?")[0]} failed`);
    });
    opened.on("response", async (reply) => {
      requests.delete(reply.request());
      const [name, type] = [`${reply.request().method()} ${reply.url().split("?")[0]}`, reply.headers()["content-type"] ?? ""];
      if (reply.status() >= 400) note(`${name} answered ${reply.status()}`);
      else if (type.includes("json")) note(`${name} said ${(await reply.text().catch(() => "")).replaceAll("\n", " ")}`);
      else if (reply.request().resourceType() === "script" && !type.includes("script")) note(`${name} is no script`);
    });
    opened.on("dialog", (dialog) => {
      const answer = /confirm|prompt/.test(dialog.type()) ? answers.shift() : true;
      return answer === false ? dialog.dismiss() : dialog.accept(typeof answer === "string" ? answer : undefined);
    });
    opened.on("filechooser", (chooser) =>
      chooser.setFiles(files.splice(0, 1).map(({ base64, ...file }) => ({ ...file, buffer: Buffer.from(base64, "base64") }))),
    );
  };
  watch(page);
  page.context().on("page", watch);
  await page.context().addInitScript(keepLinksInTab);
  await page.context().clock.install();
});

/** Waits for requests, and fires the timers of the next `milliseconds` at once. */
async function settle(milliseconds = 750) {
  await answered();
  await latest.context().clock.runFor(milliseconds).catch((error) => problems.push(`uncaught ${error.message}`));
  await answered();
}

/** A long poll never ends, and must not hold up the steps after this one too. */
async function answered() {
  const pause = () => new Promise((resolve) => setTimeout(resolve, 250));
  await pause();
  await expect.poll(() => requests.size, { intervals: [20], timeout: 30_000 }).toBe(0).catch(() => requests.clear());
  await pause();
}

const step = (title: string, body: () => Promise<void>) => test.step(title, () => body().then(() => settle()));
