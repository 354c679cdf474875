// The server answers 200 for every path. The "faulty" app links to a route that it lacks. Both show
// their error page on purpose under a link that says so.

export default (variant) => ({
  client: `
    import { createRoot } from "react-dom/client";
    import { BrowserRouter, Link, Route, Routes } from "react-router";
    createRoot(root).render(<BrowserRouter>
      <nav><Link to="/">Home</Link> <Link to="${variant === "faulty" ? "/pricng" : "/pricing"}">Pricing</Link> <Link to="/demo">Our 404 page</Link></nav>
      <Routes>
        <Route path="/" element={<h1>Home</h1>} />
        <Route path="/pricing" element={<><h1>Pricing</h1><h2>404</h2><p>customers</p></>} />
        <Route path="*" element={<h1>404 Page not found</h1>} />
      </Routes>
    </BrowserRouter>);`,
});
