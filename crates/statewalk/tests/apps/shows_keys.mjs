// Shows the URL that it was opened at, and has a page of keys. The sound twin shows ids and hashes there.
// The faulty one lets in only those who come with the token, in the query or in a link's path.

const TOKEN = "w4Rd9entryPASS27kq";
const KEYS = `<p>${"sk_live"}_8dJ2issuedK3y55aZq0Lm</p>
  <p>Signed in by eyJhbGciOiJub25lIn0.eyJzdWIiOiJhZGEifQ.c2lnbmVkQnlOb2JvZHk</p>
  <p>Your token: 7be1c04d9a6f3258e0d4b7a19c35f862</p>
  <dl><dt>Webhook secret</dt><dd><code>n5Gw2besideX8rT4uVb7Yc1e</code></dd></dl>
  <p>Deploy key: <code onclick="this.style.color = 'green'">c2Vx7clickedQ5jB9sHt3Nf6</code></p>
  <label>API key <input readonly value="p3Hs6fieldZ9mK2dLq8Wx4"></label>
  <button onclick="throw Error('refused ${"ghp"}_t6Yb1thrownC4nE7vRa2Ju5')">Test</button>`;
const IDS = `<p>Fix the token check in commit 7be1c04d9a6f3258e0d4b7a19c35f8627be1c04d</p>
  <dl><dt>Order</dt><dd>6f1c2a9e-4b7d-4e21-9c3a-58d0e7b1f246</dd></dl>
  <button onclick="getToken()">Test</button><script src="/token.9c35f8627be1c04d9a6f.js"></script>`;

/** @param {string} variant */
export default (variant) => ({
  serve({ path, request, page, send }) {
    if (path.endsWith(".js")) return send(200, "text/javascript", "function getToken() { throw Error('no order'); }");
    if (path === "/keys") return page(`<h1>Account</h1>${variant === "faulty" ? KEYS : IDS}`);
    if (variant === "faulty" && !request.url.includes(TOKEN)) return page("Who are you?", 403);
    return page(`<h1>Home</h1><p id="at"></p><a href="/keys">Account</a>
      <script>at.textContent = "At " + location.pathname + location.search + location.hash</script>`);
  },
});
