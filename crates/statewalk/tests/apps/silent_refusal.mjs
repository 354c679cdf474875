// A wrong password leads back to the public first page without a word. The "sessions" variant gives
// out a session's cookie even then. The "api" variant has no form, and denies a stale session's calls.

const FORM = `<h1>Log in</h1><form method="post"><input name="username" aria-label="Username">
  <input name="password" type="password" aria-label="Password"><button>Log in</button></form>`;
const CALLS = `<h1>Notes</h1><button onclick="fetch('/api/notes')">Load</button><button onclick="fetch('/api/tags')">Tags</button>`;

export default (variant) => ({
  serve({ state, path, request, body, page, json, redirect }) {
    const isIn = request.headers.cookie?.includes("sid=good7a8b9c0d");
    if (variant === "api") return path === "/" ? page(CALLS) : json({}, isIn ? 200 : 403);
    if (request.method === "POST") {
      const isRight = new URLSearchParams(body).get("password") === "plum-Tree-4417";
      state.wrong = (state.wrong ?? 0) + Number(!isRight);
      const sid = isRight ? "good7a8b9c0d" : variant === "sessions" && `guest${state.wrong}a8b9c0d`;
      return redirect("/", sid ? { "set-cookie": `sid=${sid}; HttpOnly` } : {});
    }
    if (path === "/login") return page(FORM);
    if (path === "/orders") return isIn ? page("<h1>Orders</h1>") : redirect("/login");
    return page(`<h1>Shop</h1><a href="/orders">Orders</a> ${isIn ? `<a href="/logout">Log out</a>` : `<a href="/login">Log in</a>`}`);
  },
});
