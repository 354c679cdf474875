// A project's pages have its name in their addresses, and no two projects have one name. The first page has a feed of them,
// which gets a footer once it is full. In "faulty" a project's wiki has another heading.

const FORM = `<form method="post"><input name="name" aria-label="Name" required><button>Create</button></form>`;
const SEEDED = ["garden", "kitchen"];
const FULL = 4;
const row = (name) => `<div class="row"><p>Someone has created</p><p>${name}</p></div>`;

export default () => ({
  serve({ state, path, request, body, page, redirect }) {
    state.projects ??= [...SEEDED];
    if (request.method === "POST") {
      const name = (new URLSearchParams(body).get("name") ?? "").replace(/\W/g, "").slice(0, 30);
      if (!name || state.projects.includes(name)) return redirect("/");
      state.projects.unshift(name);
      return redirect(`/projects/${name}`);
    }
    const [, , name, part] = path.split("/");
    if (part) return page(`<h1>${state.variant === "faulty" ? "Wike" : "Wiki"}</h1>`);
    if (name) return page(`<h1>Project</h1><a href="/projects/${name}/wiki">Wiki</a>`);
    const footer = state.projects.length > FULL ? `<div class="pager"><a href="/?page=2">Next</a></div>` : "";
    return page(`<h1>Feed</h1>${FORM}<div>${state.projects.slice(0, FULL).map(row).join("")}${footer}</div>`);
  },
});
