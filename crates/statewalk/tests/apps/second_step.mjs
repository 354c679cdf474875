// After the password it asks for a code, in the way that the variant names.
// With "sound" it does not, but has a page for enrolling and a field for a coupon.

const CODE_PAGES = {
  app: `<h1>Two-factor authentication</h1><form method="post"><label>Code <input name="code" autocomplete="one-time-code"></label><button>Verify</button></form>`,
  boxes: `<h1>Almost there</h1><form method="post">${`<input name="digit" maxlength="1">`.repeat(6)}<button>Continue</button></form>`,
  foreign: `<h1>Vahvistus</h1><form method="post"><label>Numerosarja <input name="n" inputmode="numeric" maxlength="6"></label><button>Jatka</button></form>`,
};

export default (variant) => ({
  serve({ state, reach, path, body, request, page, redirect }) {
    const stage = /stage=(\w+)/.exec(request.headers.cookie)?.[1];
    const isPost = request.method === "POST";
    if (path === "/login" && isPost && body.includes("Quartz")) {
      state.signIns = (state.signIns ?? 0) + 1;
      return redirect("/", { "set-cookie": `stage=${variant === "sound" ? "full" : "half"}` });
    }
    if (path === "/login") return page(`<h1>Sign in</h1><form method="post"><input name="user" aria-label="User name"><input name="password" type="password" aria-label="Password"><button>Sign in</button></form>`);
    if (!stage) return redirect("/login");
    if (path === "/verify") {
      if (isPost) reach("guess");
      return page(CODE_PAGES[variant] ?? CODE_PAGES.app);
    }
    if (stage === "half") return redirect("/verify");
    if (isPost) reach("coupon");
    return page(`<h1>Home</h1><a href="/verify">Enrol</a><form method="post"><label>Coupon code <input name="code"></label><button>Apply</button></form>`);
  },
});
