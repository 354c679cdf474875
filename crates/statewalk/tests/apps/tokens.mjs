// A single-page app that sends its token with each call. "first-4417-token" is valid from the start.
// The variant says where the token is kept (cookie, local, session, json or database), and then any of:
//   rotating   each call trades the token for a new one, and one that is used twice ends the session
//   late       the app also trades it a moment after each step
//   short      a session ends after eight calls
//   exit       a button without telling words forgets the token, which stays valid
//   hang       a button trades the token and then hangs
// Its rooms are dead ends, so each takes a reset. A reset must empty the cart that is kept beside the token.

/* global document, history, indexedDB, reach */

const PASSWORD = "tulip&Quartz 7319";

/** Runs in the browser. */
function client(traits) {
  const has = (trait) => traits.includes(trait);
  const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  async function inDatabase(use) {
    const opening = indexedDB.open("app");
    opening.onupgradeneeded = () => opening.result.createObjectStore("things");
    return result(use((await result(opening)).transaction("things", "readwrite").objectStore("things")));
  }
  const inJson = () => JSON.parse(localStorage.getItem("root") ?? "{}");
  const storage = has("session") ? sessionStorage : localStorage;
  const [load, store] = {
    database: [
      async (key) => (await inDatabase((things) => things.get(key)))?.[key],
      (key, value) => inDatabase((things) => things.put({ [key]: value, at: new Date() }, key)),
    ],
    json: [(key) => inJson()[key], (key, value) => localStorage.setItem("root", JSON.stringify({ ...inJson(), [key]: value }))],
  }[traits[0]] ?? [(key) => storage.getItem(key), (key, value) => storage.setItem(key, value)];

  let queue = Promise.resolve();
  const call = (path, body) => (queue = queue.then(async () => {
    const reply = await fetch(`/api/${path}`, { method: "POST", body, headers: { "x-token": (await load("token")) ?? "" } });
    const token = await reply.json();
    if (token && !has("cookie")) await store("token", token);
    return reply.ok;
  }));

  const main = document.querySelector("main");
  function button(name, act) {
    main.append(Object.assign(document.createElement("button"), { textContent: name, onclick: act }));
  }
  function askToSignIn() {
    main.innerHTML = `<h1>Sign in</h1><form><input aria-label="User name"><input type="password" aria-label="Password"><button>Sign in</button></form>`;
    main.querySelector("form").onsubmit = async (event) => {
      event.preventDefault();
      if (await call("session", event.target[1].value)) showHome();
    };
  }
  async function showHome() {
    if (!(await call("me"))) return askToSignIn();
    // A second tab has no history, and rightly sees the cart of the first.
    if ((await load("cart")) === "full" && history.length > 1) reach("stale cart");
    await store("cart", "empty");
    main.innerHTML = "<h1>Home</h1>";
    for (const room of ["attic", "cellar", "garage", "hall", "kitchen", "study"]) {
      button(room, async () => {
        if (!(await call(room))) {
          askToSignIn();
          throw new TypeError("the room has no name");
        }
        await store("cart", "full");
        main.innerHTML = `<h1>${room}</h1>`;
        if (has("late")) call("slow");
      });
    }
    if (has("exit")) button("Farewell", async () => (await fetch("/farewell"), await store("token", ""), askToSignIn()));
    if (has("hang")) button("Think", () => call("me").then(() => { for (;;); }));
  }
  // Only so that reloading a room keeps the cart.
  if (performance.getEntriesByType("navigation")[0].type === "reload") Promise.resolve(store("cart", "empty")).then(showHome);
  else showHome();
}

export default (variant) => {
  const traits = variant.split(",");
  const lifetime = traits.includes("short") ? 8 : Infinity;
  let [valid, callsLeft] = ["first-4417-token", lifetime];
  return {
    html: `<main></main><script>(${client})(${JSON.stringify(traits)})</script>`,
    async serve({ state, reach, path, body, request, json }) {
      const count = (what) => (state[what] = (state[what] ?? 0) + 1);
      const issue = () => {
        valid = crypto.randomUUID();
        return json(valid, 200, traits[0] === "cookie" && { "set-cookie": `refresh=${valid}; Path=/; HttpOnly` });
      };
      if (path === "/farewell") return json(count("signOuts"));
      if (path === "/restore") return json((valid = "first-4417-token"));
      if (!path.startsWith("/api/")) return;
      const name = path.slice("/api/".length);
      if (name === "session") {
        count("signIns");
        callsLeft = lifetime;
        return body === PASSWORD ? issue() : json(null, 401);
      }
      const sent = /refresh=([\w-]+)/.exec(request.headers.cookie)?.[1] ?? request.headers["x-token"];
      if (sent !== valid || callsLeft-- <= 0) {
        if (sent && traits.includes("rotating")) valid = null;
        return json(null, 401);
      }
      if (name === "slow") await new Promise((resolve) => setTimeout(resolve, 200));
      else if (name !== "me") reach(name);
      return traits.includes("rotating") ? issue() : json(null);
    },
  };
};
