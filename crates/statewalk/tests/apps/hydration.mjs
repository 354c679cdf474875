// A React page that the server has rendered shows today's date. Hydration works whenever the server's clock and the
// browser's agree. The server of "faulty" renders an old date, which breaks it for every user.

export default () => ({
  serve({ state, path, page }) {
    const today = state.variant === "faulty" ? "2020-02-02" : new Date().toISOString().slice(0, 10);
    const rendered = `<h1>Rooms</h1><p>Bookings for ${today}</p><button>Refresh</button>`;
    return path === "/" && page(`<div id="root">${rendered}</div><script src="/app.js"></script>`);
  },
  client: `
    import { hydrateRoot } from "react-dom/client";

    const bookings = "Bookings for " + new Date().toISOString().slice(0, 10);
    hydrateRoot(root, <><h1>Rooms</h1><p>{bookings}</p><button onClick={() => reach("hydrated")}>Refresh</button></>);`,
});
