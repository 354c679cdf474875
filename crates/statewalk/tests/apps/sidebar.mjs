// A sidebar whose state the server keeps. "stuck" does not let it be shown again, and "faulty" has lost a tool.

const TOOLS = ["Pen", "Brush", "Ruler", "Stamp", "Glue", "Knife"];

export default () => ({
  serve({ state, path, request, page }) {
    if (request.method === "POST") state.isHidden = path === "/hide" || state.variant === "stuck";
    const tools = TOOLS.slice(0, state.variant === "faulty" ? -1 : undefined);
    const buttons = tools.map((tool) => `<button onclick="chosen.textContent = '${tool} chosen'">${tool}</button>`);
    const toggle = (to) => `fetch('/${to}', { method: 'POST' }).then(() => location.reload())`;
    const sidebar = state.isHidden
      ? `<button onclick="${toggle("show")}">Open toolbox</button>`
      : `<aside>${buttons.join("")}<button onclick="${toggle("hide")}">Close toolbox</button></aside>`;
    return page(`<h1>Studio</h1><p id="chosen"></p>${sidebar}`);
  },
});
