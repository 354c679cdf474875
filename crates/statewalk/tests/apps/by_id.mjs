// The same studios, in the order of their ids. "other" has given them other ids, and "faulty" lists them backwards.
// Its script holds its own origin.

import { randomUUID } from "node:crypto";

export default (variant) => {
  const names = variant === "other" ? ["South", "West", "North", "East"] : ["North", "South", "West", "East"];
  if (variant === "faulty") names.reverse();
  const ids = names.map(() => randomUUID()).sort();
  const rows = names.map((name, at) => `<li><p>${name}</p><p>${ids[at]}</p></li>`);
  return {
    serve: ({ request, page }) => page(`<h1>Studios</h1><ul>${rows.join("")}</ul><button onclick="home()">Home</button>
      <script>function home() { location = "http://${request.headers.host}/"; }</script>`),
  };
};
