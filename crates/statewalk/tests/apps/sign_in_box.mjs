// Apps that show a sign-in form, and can be used without an account.

const BOX = `<form onsubmit="return false"><input type="email" aria-label="Email"><input type="password" aria-label="Password"><button>Sign in</button></form>`;

export default (variant) => ({
  serve({ path, request, page }) {
    if (variant === "beside_a_button") return page(`<h1>Shop</h1><button onclick="reach('app')">Buy</button>${BOX}`);
    if (variant === "on_every_page") {
      return page(path === "/" ? `<h1>News</h1><a href="/weather">Weather</a>${BOX}` : `<h1>Weather</h1><script>reach("app")</script>${BOX}`);
    }
    if (variant === "takes_anyone") {
      return page(request.method === "POST" ? `<h1>Notes</h1><button onclick="reach('app')">New note</button>` : `<h1>Sign in</h1>${BOX.replace(/onsubmit=".*?"/, `method="post"`)}`);
    }
    return page(path === "/login" ? `<h1>Sign in</h1>${BOX}` : `<h1>Shop</h1><a href="/login">Sign in</a><button onclick="reach('app')">Buy</button>`);
  },
});
