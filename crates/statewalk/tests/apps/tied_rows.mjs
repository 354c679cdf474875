// The latest events, of which the first three happened in the same second. "other" and "faulty" list those in
// another order, so another one is the first to fall off the page. "faulty" also miscalls the second visit.

const PAGE = 4;

export default (variant) => {
  const events = variant === "one" ? ["Opened the shop", "Hired a cook", "Bought a van"] : ["Hired a cook", "Bought a van", "Opened the shop"];
  return {
    serve({ request, page, redirect }) {
      if (request.method === "POST") {
        events.unshift(variant === "faulty" && events.length >= PAGE ? "Hired a waiter" : "Had a visit");
        return redirect("/");
      }
      const rows = events.slice(0, PAGE).map((event) => `<li><p>${event}</p><p>${new Date().toISOString()}</p></li>`);
      return page(`<h1>Events</h1><form method="post" action="/visit"><button>Add a visit</button></form><ul>${rows.join("")}</ul>`);
    },
  };
};
