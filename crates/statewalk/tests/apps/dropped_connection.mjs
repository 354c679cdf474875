// The server hangs up on a page and on a call ("faulty"), goes away at the page for good ("gone"),
// or is back after two seconds ("restarts").

export default (variant) => ({
  html: `<h1>Orders</h1><a href="/invoice">Invoice</a> <button onclick="fetch('/totals').catch(() => {})">Totals</button>`,
  serve({ state, path, request, server }) {
    if (variant === "faulty" && (path === "/invoice" || path === "/totals")) return request.socket.destroy();
    if (path !== "/invoice" || !["gone", "restarts"].includes(variant) || state.hasStopped) return;
    state.hasStopped = true;
    const { port } = server.address();
    server.close().closeAllConnections();
    if (variant === "restarts") setTimeout(() => server.listen(port, "127.0.0.1"), 2000);
    else setInterval(() => {}, 1000);
    return true;
  },
});
