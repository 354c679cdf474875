// Twelve links that look alike lead to pages that do not, each with plenty to try. The last answers 500.

const PAGES = "profile commit branch wiki release project package activity watchers stars pull issue".split(" ");
const WOODS = "oak elm ash fir yew pine birch beech maple cedar larch alder".split(" ");

function folds(name) {
  const style = (index, light) => `style="color:hsl(${PAGES.indexOf(name) * 30 + index * 2} 60% ${light}%)"`;
  const button = (wood, index) => `<button ${style(index, 40)} onclick="this.after('ok')">Use ${name} ${wood}</button>`;
  return WOODS.map((wood, index) => `<details><summary ${style(index, 30)}>${name} ${wood}</summary>${button(wood, index)}</details>`);
}

export default () => ({
  serve({ path, page }) {
    const name = path.slice(1);
    const feed = PAGES.map((each) => `<p>Someone touched <a href="/${each}">the ${each}</a>`);
    const parts = PAGES.includes(name) ? [`<h1>${name}</h1>`, ...folds(name)] : ["<h1>Feed</h1>", ...feed];
    return page(`<nav><a href="/">Home</a></nav>${parts.join("")}`, name === "issue" ? 500 : 200);
  },
});
