// A production Vue app, which draws nothing in the place of a component that throws, and goes on.

export default (variant) => ({
  client: `
    import { createApp, h, ref } from "vue";
    const Chart = { render: () => h("p", ${variant === "faulty" ? "window.points" : "[1, 2]"}.join()) };
    const isShown = ref(false);
    const show = () => (isShown.value = true);
    createApp({ render: () => [h("h1", "Sales"), h("button", { onClick: show }, "Chart"), isShown.value && h(Chart)] }).mount("#root");`,
});
