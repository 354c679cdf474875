// The server writes a post's age in short English and in six other languages, each in a <time> whose datetime stays.
// "later" is three days on. "faulty" is too, and has lost the post's title.

const LANGUAGES = ["en", "ja", "zh", "pt", "ru", "nl", "de"];
const POSTED = new Date(Date.now() - 5 * 60_000).toISOString();

function age(language, isLater) {
  if (language === "en") return isLater ? "3d" : "5m";
  return new Intl.RelativeTimeFormat(language).format(...(isLater ? [-3, "day"] : [-5, "minute"]));
}

export default () => ({
  serve({ state: { variant }, path, page }) {
    if (path !== "/") return page(`<h1>${variant === "faulty" ? "Untitled" : "Post"}</h1>`);
    const line = (language) =>
      `<p lang="${language}">${language}: <time datetime="${POSTED}">${age(language, variant !== "sound")}</time></p>`;
    return page(`<h1>News</h1>${LANGUAGES.map(line).join("")}<p><a href="/post">More</a></p>`);
  },
});
