// Two requests are answered only after their page has been left: with 500 if the app is "faulty". A third
// ends with its page, so that no user ever gets its 500.

export default (variant) => ({
  html: `<h1>Draft</h1>
    <a href="/saved" onclick="fetch('/save', { method: 'POST', keepalive: true })">Save</a>
    <a href="/rated" onclick="navigator.sendBeacon('/rate', '5')">Rate</a>
    <a href="/left" onclick="fetch('/preview').catch(() => {})">Leave</a>`,
  serve({ path, send, page }) {
    if (["/saved", "/rated", "/left"].includes(path)) return page(`<h1>${path}</h1>`);
    const status = variant === "faulty" || path === "/preview" ? 500 : 200;
    return path !== "/" && setTimeout(() => send(status, "text/plain", ""), 2000);
  },
});
