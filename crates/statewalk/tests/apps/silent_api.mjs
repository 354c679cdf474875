// Every page loads its content from an API, which in the "faulty" app never answers.

export default (variant) => ({
  html: `<nav><a href="/orders">Orders</a></nav><main id="main" aria-busy="true">Loading…</main>
    <script>fetch("/api/items").then(() => ((main.ariaBusy = false), (main.innerHTML = "<button>Edit</button>")))</script>`,
  serve: ({ path, json }) => path === "/api/items" && (variant === "faulty" || json([])),
});
