// No public page leads to a closed one. "sid=good-4417-session" is signed in, which shows in one way:
//   menu      the invitation to sign in gives way to a link for signing out
//   greeting  a greeting comes beside the invitation
//   landing   the first page is the same for all, and its invitation leads straight into the app
//   proxy     nobody is signed in, and without the cookie a proxy refuses every page
//   quotes    as "menu", and the first page has another text each time

const FORM = `<h1>Sign in</h1><form method="post"><label>Name <input name="user"></label>
  <label>Password <input name="password" type="password"></label><button>Sign in</button></form>`;

export default (variant) => ({
  serve({ state, path, request, page, redirect }) {
    const isIn = request.headers.cookie?.includes("good-4417-session");
    if (variant === "proxy" && !isIn) return page("<h1>Forbidden</h1>", 403);
    if (path === "/login") return isIn && variant === "landing" ? redirect("/notes") : page(FORM);
    if (path === "/notes") return page(`<h1>Notes</h1><button>New note</button>`);
    if (path === "/about") return page(`<h1>About</h1><p>We make things.</p><a href="/">Home</a>`);
    const account = isIn && ["menu", "quotes"].includes(variant) ? `<a href="/logout">Log out</a>` : `<a href="/login">Login</a>`;
    const greeting = isIn && variant === "greeting" ? "<p>Hello, Ada</p>" : "";
    state.visits = (state.visits ?? 0) + 1;
    const quote = variant === "quotes" ? `<p>Quote ${state.visits}</p>` : "";
    return page(`<h1>Welcome</h1>${greeting}${quote}<a href="/about">About</a> <button>Language</button> ${account}`);
  },
});
