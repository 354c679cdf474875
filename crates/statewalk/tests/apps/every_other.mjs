// "faulty" says that it could not send, every other time.

export default (variant) => ({
  serve({ state, path, page }) {
    if (path !== "/send") return page(`<h1>Post</h1><a href="/send">Send</a>`);
    state.sent = (state.sent ?? 0) + 1;
    return page(`<h1>Outbox</h1>${variant === "faulty" && state.sent % 2 === 1 ? "<p>Could not send</p>" : ""}`);
  },
});
