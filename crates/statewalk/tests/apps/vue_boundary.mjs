// A boundary in a production Vue app shows what it has caught, and logs nothing. The "faulty" app has a
// slip. The "sound" one throws on purpose, and also lists the error of another program.

export default (variant) => ({
  client: `
    import { createApp, h, onErrorCaptured, ref } from "vue";
    const Chart = { render() { ${variant === "faulty" ? "window.points.join()" : 'throw new Error("No sales yet")'} } };
    const Log = { render: () => h("p", "Import failed: rows.map is not a function") };
    const Intro = { render: () => h("p", "Pick a view") };
    const [view, error] = [ref("Intro"), ref()];
    const button = (name) => h("button", { onClick: () => ([view.value, error.value] = [name]) }, name);
    const fallback = () => h("div", [h("h2", "Something went wrong"), h("pre", error.value.message)]);
    createApp({
      setup() {
        onErrorCaptured((caught) => ((error.value = caught), false));
        return () => [h("h1", "Sales"), button("Chart"), button("Log"), error.value ? fallback() : h({ Intro, Chart, Log }[view.value])];
      },
    }).mount("#root");`,
});
