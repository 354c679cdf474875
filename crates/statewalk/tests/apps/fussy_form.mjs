// A form whose rules only its complaints tell, and whose project comes from a chooser. Publishing what it
// creates answers 500 in "faulty". `state.done` lists the writes that were accepted.

const NAV = `<nav><a href="/">Home</a> <a href="/new">New report</a></nav>`;
const TEAMS = "<h1>Teams</h1><ul><li>Otters<li>Herons</ul>";
const RULES = {
  title: (text, state) => (text === "statewalk" || state.titles.includes(text) ? "That title is already taken." : ""),
  budget: (text) => (text >= 250 && text <= 900 ? "" : "Must be between 250 and 900."),
  team: (text) => (["Otters", "Herons"].includes(text) ? "" : "That team does not exist."),
};
const CHOOSER = `<dialog id="chooser"><ul><li><button type="button" onclick="project.value = 'p'; chooser.close()">Harbour</button></ul></dialog>`;

function form(values, state) {
  const complaint = (name) => (values ? `<p>${RULES[name](values.get(name), state)}</p>` : "");
  const value = (name) => (values?.get(name) ?? "").replace(/[^\w ]/g, "");
  const field = (name) => `<div><label>${name} <input name="${name}" value="${value(name)}"></label>${complaint(name)}</div>`;
  const lacksProject = values && !values.get("project");
  const project = `<div><input type="hidden" id="project" name="project" value="${value("project")}">
    <button type="button" onclick="chooser.showModal()">Choose a project</button>${lacksProject ? "<p>This is required.</p>" : ""}</div>`;
  return `<h1>New report</h1><form method="post">${Object.keys(RULES).map(field).join("")}${project}<button>Create</button></form>${CHOOSER}`;
}

export default (variant) => ({
  serve({ state, path, request, body, page, redirect }) {
    [state.titles, state.done] = [state.titles ?? [], state.done ?? []];
    const [, , id, verb] = path.split("/");
    const values = request.method === "POST" ? new URLSearchParams(body) : undefined;
    if (path === "/new") {
      const isRight = values?.get("project") && Object.keys(RULES).every((name) => !RULES[name](values.get(name), state));
      if (!isRight) return page(NAV + form(values, state));
      state.done.push("create");
      return redirect(`/reports/${state.titles.push(values.get("title"))}`);
    }
    if (verb && values) {
      if (verb === "publish" && variant === "faulty") return page("Internal Server Error", 500);
      state.done.push(verb);
      return redirect(`/reports/${id}`);
    }
    const buttons = ["Archive", "Delete", "Publish"].map((name) => `<form method="post" action="${path}/${name.toLowerCase()}"><button>${name}</button></form>`);
    return page(NAV + (id ? `<h1>Report</h1>${buttons.join("")}` : TEAMS));
  },
});
