// "Export" is answered after six seconds: with 500 if the variant is "faulty".

export default (variant) => ({
  html: `<h1>Reports</h1><button onclick="fetch('/export', { method: 'POST' }).then(() => reach('answered'))">Export</button>`,
  serve: ({ path, send }) => path === "/export" && setTimeout(() => send(variant === "faulty" ? 500 : 200, "text/plain", "over"), 6000),
});
