// A site whose server keeps the sessions. "sid=good-4417-session" is signed in from the start.
// The variant is a list of traits, parted by commas:
//   finnish       the sign-in page is in a language whose words statewalk does not know
//   public_home   the first page is open to all
//   extras        a link to the sign-in form, a form that confirms the password, and one that adds a user
//   short         a session ends after six pages
//   single        signing in ends all other sessions
//   exit_link     a link without telling words signs out, and removes the cookie
//   exit_button   a button does, and leaves the cookie
//   exit_silent   a button does, and the page shows nothing of it
//   renewing      each page comes with a new cookie, which its error then shows

const PASSWORD = "tulip&Quartz 7319";
const ROOMS = ["attic", "cellar", "garage", "hall", "kitchen", "study"];

export default (variant) => {
  const has = (trait) => variant.split(",").includes(trait);
  const lifetime = has("short") ? 6 : Infinity;
  /** How many more pages each may ask for. */
  const sessions = new Map([["good-4417-session", lifetime]]);
  const [door, title, user, password] = has("finnish") ? ["/ovi", "Kirjaudu", "Tunnus", "Tunnussana"] : ["/login", "Sign in", "Name", "Password"];
  const form = `<h1>${title}</h1><form method="post" action="${door}"><label>${user} <input name="a"></label>
    <label>${password} <input name="b" type="password"></label><button>${title}</button></form>`;
  const navigation = [
    ...ROOMS.map((room) => `<a href="/${room}">${room}</a>`),
    has("extras") && `<a href="${door}">Switch</a> <a href="/vault">Vault</a> <a href="/people">People</a>`,
    has("exit_link") && `<a href="/farewell">Farewell</a>`,
    has("exit_button") && `<form method="post" action="/farewell"><button>Farewell</button></form>`,
    has("exit_silent") && `<button onclick="fetch('/farewell', { method: 'POST' })">Farewell</button>`,
  ].filter(Boolean).join(" ");

  function newSession() {
    const id = `ticket${crypto.randomUUID()}`;
    sessions.set(id, lifetime);
    return [id, { "set-cookie": `sid=${id}; Path=/; HttpOnly` }];
  }

  return {
    serve({ state, reach, path, body, request, page, redirect }) {
      const count = (what) => (state[what] = (state[what] ?? 0) + 1);
      const id = /sid=([\w-]+)/.exec(request.headers.cookie)?.[1] ?? request.headers.authorization;
      const isPost = request.method === "POST";
      if (path === door && isPost && new URLSearchParams(body).get("b") === PASSWORD) {
        count("signIns");
        if (has("single")) sessions.clear();
        return redirect("/", newSession()[1]);
      }
      if (isPost && [door, "/vault"].includes(path)) count("guesses");
      if (path === door) return page(`${form}<a href="/terms">Terms</a> <a href="/forgot">Forgot your password?</a>`);
      if (path === "/terms") return page(`<h1>Terms</h1><p>Be kind.</p><a href="${door}">Back</a>`);
      if (path === "/forgot") return page(`<h1>Locked out?</h1><form method="post"><input type="email" aria-label="Email"><button>Send</button></form>`);

      const isIn = sessions.get(id) > 0;
      if (path === "/" && has("public_home")) return page(`<h1>Home</h1>${navigation} ${isIn ? "" : `<a href="${door}">${title}</a>`}`);
      if (!isIn) return redirect(door);
      sessions.set(id, sessions.get(id) - 1);
      if (path === "/farewell") {
        count("signOuts");
        sessions.delete(id);
        if (has("exit_silent")) return page("");
        return redirect(door, has("exit_link") && { "set-cookie": "sid=; Path=/; Max-Age=0" });
      }
      if (path === "/vault") return page(`<h1>Vault</h1><form method="post"><label>Confirm your password <input name="b" type="password"></label><button>Open</button></form>`);
      if (path === "/people") {
        if (isPost) reach("new user");
        return page(`<h1>People</h1><form method="post"><label>User name <input name="user"></label><label>Password <input name="b" type="password"></label><button>Add</button></form>`);
      }
      if (ROOMS.includes(path.slice(1))) reach(path.slice(1));
      if (!has("renewing")) return page(`<h1>${path.slice(1) || "Home"}</h1>${path === "/" || path === "/hall" ? navigation : ""}`);
      const [renewed, cookie] = newSession();
      return page(path === "/" ? `<a href="/attic">attic</a>` : `<script>throw new Error("bad ${renewed}")</script>`, 200, cookie);
    },
  };
};
