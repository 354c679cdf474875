// Plays the scenario that the address names against the report, and logs how it went.

// The same text as in samples.rs, in pieces so that this script can itself be embedded.
const HOSTILE = ["", "/script>", "!--", "script>", "img src=x onerror=alert(1)>\"'&amp;\\\u2028"].join("<");

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const canvas = one("#map-canvas");
const shownState = () => one("#map-panel h3").textContent;
const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));

function same(actual, expected) {
  const [got, wanted] = [actual, expected].map((value) => JSON.stringify(value));
  if (got !== wanted) throw new Error(`got ${got}, expected ${wanted}`);
}

async function until(condition) {
  for (const deadline = Date.now() + 30_000; !condition(); await frame()) {
    if (Date.now() > deadline) throw new Error(`never true: ${condition}`);
  }
}

function search(query) {
  one("#map-search").value = query;
  one("#map-search").dispatchEvent(new Event("input"));
  return all(".result b").map((name) => name.textContent);
}

function press(target, key) {
  target.dispatchEvent(new KeyboardEvent("keydown", { key }));
}

/** Centres the only state that matches, and clears the search. */
function visit(query) {
  same(search(query).length, 1);
  press(one("#map-search"), "Enter");
  search("");
}

/** Positions are relative to the middle of the canvas. */
function at(x, y) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return { clientX: left + width / 2 + x, clientY: top + height / 2 + y, bubbles: true, cancelable: true };
}

function drag(from, to) {
  canvas.dispatchEvent(new PointerEvent("pointerdown", from));
  canvas.dispatchEvent(new PointerEvent("pointermove", to));
  canvas.dispatchEvent(new PointerEvent("pointerup", to));
  canvas.dispatchEvent(new MouseEvent("click", to));
}

/** The first line of the tooltip, which is empty over the background. */
function stateAt(x, y) {
  canvas.dispatchEvent(new PointerEvent("pointermove", at(x, y)));
  return canvas.title.split("\n")[0];
}

/** Reads a copy, since Chromium warns of repeated reads from the canvas itself. */
function showsPictureAt(x, y) {
  const copy = new OffscreenCanvas(1, 1).getContext("2d");
  copy.drawImage(canvas, -(canvas.width / 2 + x * devicePixelRatio), -(canvas.height / 2 + y * devicePixelRatio));
  const [red, green, blue] = copy.getImageData(0, 0, 1, 1).data;
  return red > 200 && green < 50 && blue > 200;
}

const scenarios = {
  hostileText() {
    const exact = ["h1", ".finding h3", ".frames .caption > :last-child", ".stack", ".warning .message", ".files td", "#controls td"];
    exact.push("#untried .where .code", "#routes .place .code", "#capped-routes td", "#map-panel .route", ".state-finding", ".tried .code");
    for (const selector of exact) same([selector, one(selector)?.textContent], [selector, HOSTILE]);
    same(search("onerror"), [HOSTILE, HOSTILE]);
    same(all("[onerror]").length, 0);
  },

  search() {
    same(search("BASKET"), ["Basket"]);
    same(search("/cart"), ["Basket", "Payment"]);
    same(search("total no"), ["Payment"]);
    same(search("like"), ["Welcome"]);
    same(search("#2"), ["Payment"]);
    same([search("unicorn"), shownState()], [[], "No screen matches"]);
    same(search("coupon"), ["Basket", "Payment"]);
    all(".result")[1].click();
    same([shownState(), stateAt(0, 0)], ["Payment", "Payment"]);
  },

  async clickState() {
    await until(() => showsPictureAt(0, 0));
    drag(at(0, 0), at(0, 0));
    same([shownState(), one("#map-panel .route").textContent], ["Basket", "/cart"]);
    same(one("#map-panel .steps").textContent, 'click link "Cart"');
    same(
      all(".tried li").map((item) => item.textContent),
      ['click button "Check out"→ Payment', 'click link "Home"→ Welcome'],
    );
    await one("#map-panel img").decode();
    one(".tried .link").click();
    same([shownState(), all("#map-panel .steps li").length], ["Payment", 2]);
  },

  async panAndZoom() {
    drag(at(0, 0), at(-256, 0));
    same([stateAt(0, 0), shownState()], ["Payment", "Welcome"]);
    one("#map-fit").click();
    same([stateAt(0, 0), stateAt(0, -110)], ["Basket", ""]);
    one("#map-zoom-in").click();
    same(stateAt(0, -110), "Basket");
    await until(() => showsPictureAt(0, -110));

    one("#map-fit").click();
    const wheel = { ...at(256, 0), deltaY: -100 };
    const scroll = (keys) => canvas.dispatchEvent(new WheelEvent("wheel", { ...wheel, ...keys }));
    const pageScrolled = scroll({});
    same([pageScrolled, stateAt(256, -110)], [true, ""]);
    scroll({ ctrlKey: true });
    same(stateAt(256, -110), "Payment");
  },

  keyboard() {
    const visited = ["ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"].map((key) => {
      press(canvas, key);
      return shownState();
    });
    same(visited, ["Welcome", "Basket", "Payment", "Payment", "Basket"]);
    press(canvas, "+");
    same(stateAt(0, -110), "Basket");
  },

  async finding() {
    one(".finding .screenshot").click();
    same([one("#lightbox").open, one("#lightbox img").src], [true, one(".finding img").src]);
    await one("#lightbox img").decode();
    one("#lightbox button").click();

    for (let round = 0; round < 2; round++) {
      one(".finding .on-map").click();
      await until(() => shownState() === "Payment");
      same(one(".state-finding").hash, `#${one(".finding").id}`);
      visit("welcome");
    }
    one(".state-finding.warning").click();
    await until(() => one("details.warning").open);
  },

  byRoute() {
    const names = () => all("#map-board .card > b").map((name) => name.textContent);
    same([canvas.hidden, names()], [true, ["/admin/…", "/shop/…"]]);
    all("#map-board .card")[1].click();
    same(names().slice(0, 2), ["Shop a", "Shop b"]);
    all("#map-board .card")[1].click();
    same([shownState(), one("#map-panel .route").textContent], ["Shop b", "/shop/b"]);
    same(search("thank you"), ["Shop z"]);
  },

  untried() {
    const listed = (query) => {
      one("#untried-search").value = query;
      one("#untried-search").dispatchEvent(new Event("input"));
      return all("#untried details:not([hidden]) :is(h3, li .code)").map((line) => line.textContent.split(" · ")[0]);
    };
    same(listed("cart"), ["May save or delete data", 'click button "Delete"', "Never tried", 'click button "Coupon"', 'click link "Help"']);
    same(listed("coupon"), ["Never tried", 'click button "Coupon"']);
    same(listed("unicorn"), []);
  },

  async large() {
    one("#map-paths").click();
    same([search("page").length, shownState()], [100, "2,000 screens found"]);
    for (let id = 0; id < 2000; id += 37) {
      visit(`#${id}`);
      // Just inside two opposite corners, where a card that overlapped it would be hit.
      same([stateAt(-80, -67), stateAt(80, 67)], Array(2).fill(`Page ${id}`));
    }
    await until(() => showsPictureAt(0, 0));
  },

  chain() {
    one("#map-paths").click();
    visit("#9999");
    same([stateAt(0, 0), all("#map-panel .steps li").length], ["Step 9999", 9999]);
  },

  empty() {
    same([canvas, all(".empty").length], [null, 5]);
  },
};

try {
  await scenarios[location.search.slice(1)]();
  await frame();
  await frame();
  console.log("scenario passed");
} catch (error) {
  console.log(error.stack.replaceAll("\n", " "));
}
