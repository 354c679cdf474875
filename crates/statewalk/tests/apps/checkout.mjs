// A basket whose Pay button, far down the page, fails in the server and then in the script. The server's reply quotes the
// visitor's cookie. The terms are missing. "sound" has none of that, and "renamed" has changed two texts besides.
// "awkward" is faulty, with a slow server, a link to a new tab, and keys in an address and in the script.
// "worse" is faulty and renamed.

const SCRIPT = `async function pay() {
  console.log("paying <b>now</b>");
  const reply = await fetch("/api/pay?step=1", { method: "POST" });
  const receipt = reply.ok ? await reply.json() : undefined;
  said.textContent = receipt.thanks;
}
`;
const KEY = `const API_SECRET =
  "h7Kq2LmX9vTb4NcR8wYd3FzP";
`;

export default () => ({
  async serve({ state, path, request, send, page, json }) {
    const is = (...variants) => variants.includes(state.variant);
    const [isSound, isRenamed, isAwkward] = [is("sound", "renamed"), is("renamed", "worse"), is("awkward")];
    if (path === "/api/pay" && isAwkward) await new Promise((resolve) => setTimeout(resolve, 2500));
    if (path === "/pay.js") return send(200, "text/javascript", SCRIPT + (isAwkward ? KEY : ""));
    if (path === "/api/pay") return isSound ? json({ thanks: "Thank you" }) : json({ problem: "The till is jammed", cookie: request.headers.cookie }, 500);
    if (path === "/terms" && isAwkward) return page(`<p>Cannot GET ${request.url}</p>`, 404);
    if (path === "/terms") return isSound ? page(`<h1>Terms</h1><p>${isRenamed ? "No refunds" : "Refunds for a month"}</p>`) : page("<h1>No such leaflet</h1>", 404);
    if (path === "/basket") {
      return page(`<h1>Basket</h1><p style="margin-bottom: 2000px">One fern</p><p>${isRenamed ? "Postage is extra" : "Postage is free"}</p>
        <button onclick="pay()" style="width: 120px; height: 40px">Pay</button><p id="said"></p><script src="/pay.js"></script>`);
    }
    if (isAwkward) return page(`<h1>Plants</h1><a href="/basket" target="_blank">Basket</a> <a href="/terms?code=9c35f8627be1">Terms</a>`);
    return page(`<h1>Plants</h1><a href="/basket">Basket</a> <a href="/terms">Terms</a>`);
  },
});
