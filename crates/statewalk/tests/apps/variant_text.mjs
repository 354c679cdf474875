// Each new visitor falls into one of two groups, and a cookie keeps them there. The groups get different words in a
// heading and a link. The page also says how long the server took. "faulty" has the wrong price.

const WORDING = { a: ["Plan your week", "See prices"], b: ["Get more done", "Try it today"] };

// Park and Miller's generator, so that every test sees the same series.
let seed = 7;

export default () => ({
  serve({ state, path, request, page }) {
    seed = (seed * 48271) % 2147483647;
    const group = /group=(\w)/.exec(request.headers.cookie)?.[1] ?? "ab"[(seed >> 8) & 1];
    const [heading, link] = WORDING[group];
    const pages = {
      "/": `<h1>${heading}</h1><a href="/price">${link}</a> <a href="/help">Help</a><p>Made in ${seed % 90} ms</p>`,
      "/price": `<h1>Prices</h1><p>${state.variant === "faulty" ? 90 : 9} euros a month</p>`,
    };
    return page(pages[path] ?? "<h1>Help</h1>", 200, { "set-cookie": `group=${group}` });
  },
});
