// A project has more to do than a short run can try, and archiving it throws. `state.before` counts what was done first.

const WORDS = "oak elm ash fir yew pine birch beech maple cedar".split(" ");
const button = (name) => `<button onclick="fetch('/use', { method: 'POST' })">${name}</button>`;
const BUTTONS = WORDS.flatMap((one) => WORDS.map((other) => button(`${one} ${other}`))).join("");
const ARCHIVE = `<button onclick="fetch('/archive', { method: 'POST' }); throw new Error('archived')">Archive</button>`;

export default () => ({
  serve({ state, path, send, page }) {
    state.uses = (state.uses ?? 0) + (path === "/use");
    if (path === "/archive") state.before ??= state.uses;
    return path === "/" ? page(`<h1>Project</h1>${ARCHIVE}${BUTTONS}`) : send(200, "text/plain", "ok");
  },
});
