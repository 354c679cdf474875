// Each page lacks hundreds of pictures, asks in vain for their prices, and logs each. The last has a
// button that logs more, and in the "faulty" app then throws.

const PAGES = ["home", "garden", "office", "kids"];
const FINISHES = "red blue green oak pine wool silk iron gold clay wide tall slim".split(" ");
const THINGS = "chair table lamp rug sofa desk shelf bed vase mirror".split(" ");

export default (variant) => ({
  serve({ path, send, page }) {
    if (/^\/(media|prices)\//.test(path)) return send(404, "text/plain", "missing");
    const index = Math.max(0, PAGES.indexOf(path.slice(1)));
    const goods = FINISHES.flatMap((finish) => THINGS.map((thing) => `${finish}-${thing}-${PAGES[index]}`));
    const pay = `for (const name of [...goods, ...goods, ...goods]) console.error(name); ${variant === "faulty" ? "throw new Error('unpaid')" : ""}`;
    return page(`<h1>${PAGES[index]}</h1>
      ${goods.map((name) => `<img width="8" height="8" src="/media/${name}.jpg">`).join("")}
      <script>const goods = ${JSON.stringify(goods)}; for (const name of goods.slice(0, 10)) fetch("/prices/" + name);</script>
      ${PAGES[index + 1] ? `<a href="/${PAGES[index + 1]}">Next</a>` : `<button onclick="${pay}">Pay</button>`}`);
  },
});
