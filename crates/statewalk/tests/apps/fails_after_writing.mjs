// Archiving the only order removes it, so the step cannot be taken a second time.
// "faulty" then answers 500, and "timer" throws a moment after the answer.

const ARCHIVE_BY_SCRIPT = `<button onclick="fetch('/archive', { method: 'POST' }).then(() => setTimeout(() => null.total, 300))">Archive</button>`;
const ARCHIVE_BY_FORM = `<form method="post" action="/archive">Order 1 <button>Archive</button></form>`;

export default (variant) => ({
  serve({ state, request, page, redirect }) {
    if (request.method !== "POST") {
      return page(`<h1>Orders</h1>${state.isArchived ? "" : variant === "timer" ? ARCHIVE_BY_SCRIPT : ARCHIVE_BY_FORM}`);
    }
    state.isArchived = true;
    return variant === "faulty" ? page("It broke", 500) : redirect("/");
  },
});
