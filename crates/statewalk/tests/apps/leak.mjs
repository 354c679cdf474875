// A panel that is made anew each time that it opens.
//   faulty     a listener on the window keeps each one
//   sound      that listener is removed
//   signalled  its listeners have a signal that outlives it
//   cached     the latest two are kept on purpose
//   logged     it is written to the console
//   popup      it opens a window, which is closed again

const ON_OPENING = {
  faulty: `addEventListener("resize", fit);`,
  sound: `addEventListener("resize", fit); panel.addEventListener("click", () => removeEventListener("resize", fit));`,
  signalled: `panel.addEventListener("click", fit, { signal });`,
  cached: `cache = [panel, cache[0]];`,
  logged: `console.log(panel);`,
  popup: `open("").close();`,
};

export default (variant) => ({
  html: `<button id="show">Details</button>
    <script>
      const { signal } = (window.controller = new AbortController());
      let cache = [];
      show.onclick = () => {
        const panel = document.createElement("button");
        const fit = () => panel.offsetWidth;
        panel.textContent = "Hide";
        panel.onclick = () => (panel.remove(), (show.hidden = false));
        ${ON_OPENING[variant]}
        show.hidden = true;
        document.body.append(panel);
      };
    </script>`,
});
