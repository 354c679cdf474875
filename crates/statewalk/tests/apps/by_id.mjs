// The same studios, in the order of their ids. "other" has given them other ids. Its script holds its own origin.

import { randomUUID } from "node:crypto";

export default (variant) => {
  const names = variant === "other" ? ["South", "West", "North"] : ["North", "South", "West"];
  const ids = names.map(() => randomUUID()).sort();
  const rows = names.map((name, at) => `<li><p>${name}</p><p>${ids[at]}</p></li>`);
  return {
    serve: ({ request, page }) => page(`<h1>Studios</h1><ul>${rows.join("")}</ul><button onclick="home()">Home</button>
      <script>function home() { location = "http://${request.headers.host}/"; }</script>`),
  };
};
