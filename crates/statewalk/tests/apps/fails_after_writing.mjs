// Shipping the only order removes it, so the step cannot be taken a second time.
// "faulty" then answers 500, and "timer" throws a moment after the answer.

const SHIP_BY_SCRIPT = `<button onclick="fetch('/ship', { method: 'POST' }).then(() => setTimeout(() => null.total, 300))">Ship</button>`;
const SHIP_BY_FORM = `<form method="post" action="/ship">Order 1 <button>Ship</button></form>`;

export default (variant) => ({
  serve({ state, request, page, redirect }) {
    if (request.method !== "POST") {
      return page(`<h1>Orders</h1>${state.isShipped ? "" : variant === "timer" ? SHIP_BY_SCRIPT : SHIP_BY_FORM}`);
    }
    state.isShipped = true;
    return variant === "faulty" ? page("It broke", 500) : redirect("/");
  },
});
