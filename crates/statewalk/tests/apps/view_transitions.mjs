// Three screens fade into each other.
//   pages     by the browser's own transition between documents
//   script    by startViewTransition
//   skipped   by one that is skipped at once, whose `ready` the page awaits
//   faulty    by one whose update throws

const SCREENS = {
  "/": `<h1>Home</h1><a href="/shop">Shop</a>`,
  "/shop": `<h1>Shop</h1><a href="/">Home</a> <a href="/lamp">Lamp</a>`,
  "/lamp": `<h1>Lamp</h1><a href="/">Home</a> <button onclick="reach('bought')">Buy</button>`,
};

export default (variant) => ({
  serve({ path, page }) {
    if (variant === "pages") return page(`<style>@view-transition { navigation: auto }</style>${SCREENS[path]}`);
    return page(`<main>${SCREENS[path]}</main>
      <script>
        const [main, screens, variant] = [document.querySelector("main"), ${JSON.stringify(SCREENS)}, "${variant}"];
        main.onclick = async (event) => {
          const path = event.target.pathname;
          if (!path) return;
          event.preventDefault();
          const transition = document.startViewTransition(() => {
            if (variant === "faulty" && path === "/lamp") throw new Error("no lamp");
            main.innerHTML = screens[path];
          });
          if (variant !== "skipped") return;
          transition.skipTransition();
          await transition.ready;
        };
      </script>`);
  },
});
