// What the specs share: a `page` with the app open in it, and steps that wait until they are over.

import { test as base, expect, type BrowserContext, type Page, type Request } from "@playwright/test";
import { app } from "./app";
import { watchForHangs } from "./hangs";

export { expect };

type Upload = { name: string; mimeType: string; base64: string };

// In milliseconds.
const MAX_READ = 5000;
const MAX_WRITE = 30_000;
/** The browser tells of no end for a body that the page never reads. */
const MAX_BODY = 500;

let context: BrowserContext;
let requests: Set<Request>;
/** For the coming confirms and prompts: `false` cancels, and a text is typed. The rest are accepted. */
export const answers: (boolean | string)[] = [];
/** For the coming file choosers. */
export const files: Upload[] = [];
/** What has gone wrong in this test so far: errors in scripts, and requests that failed. */
export const problems: string[] = [];

export const test = base.extend({
  ...app.options,
  baseURL: ({ baseURL }, use) => use(process.env.BASE_URL || baseURL || app.url),
  page: async ({ page, baseURL }, use, { tags }) => {
    if (!baseURL) throw new Error("Set BASE_URL to the address at which the app is served.");
    const { origin } = new URL(baseURL);
    [context, requests] = [page.context(), new Set()];
    answers.length = files.length = problems.length = 0;
    watch(page, origin);
    context.on("page", (popup) => watch(popup, origin));
    if (tags.includes("@hang")) watchForHangs(context, app.hangAfter, endHang);
    await stayWithin(origin);
    await context.clock.install({ time: app.date });
    await context.addInitScript(expireCookiesByPageClock);
    await context.addInitScript(keepClipboardInPage);
    await app.open(page, origin, settle);
    await settle();
    await use(page);
  },
});

/** Runs one action with its assertions, and lets what it has set off come to an end. */
export function step(title: string, body: () => Promise<unknown>) {
  return test.step(title, () => body().then(() => settle()));
}

/** Waits for requests and animations, and fires the app's timers of the next `milliseconds` at once. */
export async function settle(milliseconds = 750) {
  await answered();
  await context.clock.runFor(milliseconds).catch((error) => problems.push(`uncaught ${error.message}`));
  await answered();
  const finishAnimations = () =>
    document.getAnimations().forEach((each) => each.effect?.getComputedTiming().endTime !== Infinity && each.finish());
  for (const page of context.pages()) {
    // The page may be on its way to the next.
    await page.waitForLoadState().then(() => page.evaluate(finishAnimations)).catch(() => {});
  }
}

/** A long poll never ends, and must not hold up the steps after this one too. */
async function answered() {
  const writes = [...requests].some((request) => !/^(GET|HEAD|OPTIONS)$/.test(request.method()));
  const timeout = writes ? MAX_WRITE : MAX_READ;
  const [began, info] = [performance.now(), base.info()];
  const allowed = info.timeout;
  // The server's time is not taken from the test's. A timeout of 0 is none.
  if (allowed > 0) info.setTimeout(allowed + timeout);
  await expect.poll(() => requests.size, { intervals: [20], timeout }).toBe(0).catch(() => requests.clear());
  if (allowed > 0) info.setTimeout(allowed + Math.ceil(performance.now() - began));
}

/** The newest window, once there are so many. */
export async function newestWindow(count: number) {
  await expect.poll(() => context.pages().length).toBe(count);
  return context.pages()[count - 1];
}

/** Closing the page ends whatever waits for it. */
function endHang(page: Page) {
  problems.push("hung");
  page.close({ reason: `The page did not respond for ${app.hangAfter} ms.` }).catch(() => {});
}

/** The browser would take a cookie that lasts until the page's tomorrow for expired. */
function expireCookiesByPageClock() {
  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, "cookie")!;
  Object.defineProperty(Document.prototype, "cookie", {
    ...cookie,
    set(given: unknown) {
      const text = String(given);
      const left = Date.parse(/;\s*expires\s*=([^;]+)/i.exec(text)?.[1] ?? "") - Date.now();
      const isKept = Number.isNaN(left) || /;\s*max-age\s*=/i.test(text);
      cookie.set!.call(this, isKept ? text : `${text}; max-age=${Math.ceil(left / 1000)}`);
    },
  });
  const store = (window as any).CookieStore?.prototype;
  if (!store) return;
  const { set } = store;
  store.set = function (options: any, ...others: unknown[]) {
    // A new file is dated by the real clock.
    const shift = Date.now() - new File([], "").lastModified;
    return set.call(this, options?.expires ? { ...options, expires: options.expires - shift } : options, ...others);
  };
}

/** Copying succeeds as it does for a user, and `navigator.clipboard` never reaches the real one. */
function keepClipboardInPage() {
  if (!navigator.clipboard) return;
  let [items, text]: [ClipboardItem[], string] = [[], ""];
  Object.assign(Clipboard.prototype, {
    write: async (given: ClipboardItem[]) => void (items = [...given]),
    writeText: async (given: unknown) => void (text = String(given)),
    read: async () => items,
    readText: async () => text,
  });
}

function watch(page: Page, origin: string) {
  const note = (problem: string) => problems.push(problem.replaceAll(`${origin}/`, "/"));
  const named = (request: Request) => `${request.method()} ${request.url().split(/[?#]/)[0]}`;
  // The page changes all the same when the browser skips a view transition.
  const isSkippedTransition = (error: Error) => /^(Transition was (skipped|aborted)|Skipped view)/i.test(error.message);
  page.on("pageerror", (error) => isSkippedTransition(error) || note(`uncaught ${error.name}: ${error.message}`));
  page.on("console", (message) => message.type() === "error" && note(`logged ${message.text()}`));
  page.on("crash", () => note("crashed"));
  page.on("response", (reply) => reply.status() >= 400 && note(`${named(reply.request())} answered ${reply.status()}`));
  page.on("response", async (reply) => {
    const [request, type] = [reply.request(), reply.headers()["content-type"] ?? ""];
    if (request.resourceType() === "script" && reply.ok() && !type.includes("script")) note(`${named(request)} is no script`);
    const body = reply.ok() && type.includes("json") ? await reply.text().catch(() => "") : "";
    if (body.includes('"error')) note(`${named(request)} said ${body.replaceAll("\n", " ")}`);
  });
  page.on("request", (request) => /document|script|fetch|xhr/.test(request.resourceType()) && requests.add(request));
  page.on("response", (reply) => {
    const [request, open] = [reply.request(), requests];
    if (request.resourceType() === "fetch") setTimeout(() => open.delete(request), MAX_BODY);
  });
  page.on("requestfinished", (request) => requests.delete(request));
  page.on("requestfailed", (request) => {
    requests.delete(request);
    if (!request.failure()?.errorText.includes("ABORTED")) note(`${named(request)} failed`);
  });
  page.on("dialog", (dialog) => {
    const answer = /confirm|prompt/.test(dialog.type()) ? answers.shift() : true;
    return answer === false ? dialog.dismiss() : dialog.accept(typeof answer === "string" ? answer : undefined);
  });
  page.on("filechooser", (chooser) =>
    chooser.setFiles(files.splice(0, 1).map(({ base64, ...file }) => ({ ...file, buffer: Buffer.from(base64, "base64") }))),
  );
}

/** Pages of other origins are not opened, links stay in their tab, and only the app is sent its headers. */
async function stayWithin(origin: string) {
  const headers = app.headers();
  await context.route(
    (url) => url.origin !== origin && !app.otherOrigins.some((allowed) => allowed.test(url.origin)),
    (route) => (route.request().isNavigationRequest() ? route.fulfill({ status: 204 }) : route.fallback()),
  );
  if (Object.keys(headers).length > 0) {
    await context.route(`${origin}/**`, (route) => route.fallback({ headers: { ...route.request().headers(), ...headers } }));
  }
  await context.addInitScript(keepLinksInTab);
}

function keepLinksInTab() {
  const retarget = (event: Event) => {
    const opener = (event.composedPath()[0] as Element).closest?.("a[href], form");
    const target = opener?.getAttribute("target") ?? document.querySelector("base")?.target;
    if (target && !/^_(self|parent)$/.test(target) && !(target in window)) opener?.setAttribute("target", "_top");
  };
  for (const type of ["click", "submit"]) addEventListener(type, retarget, true);
}
