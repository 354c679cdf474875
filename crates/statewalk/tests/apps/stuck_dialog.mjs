// A modal dialog.
//   faulty   its Close button does nothing
//   sound    it closes
//   escape   only Escape closes it
//   bare     it has no way out at all
//   choice   it has no Close button, and only its last button closes it

const BUTTONS = { bare: "", choice: `<button>Copy</button><button onclick="box.hidden = true">Got it</button>` };

export default (variant) => ({
  html: `<button onclick="box.hidden = false">Share</button>
    <div id="box" role="dialog" aria-modal="true" hidden style="position: fixed; inset: 0; background: white">
      <h2>Share this page</h2>
      ${BUTTONS[variant] ?? `<button onclick="box.hidden = ${variant === "sound"}">Close</button>`}
    </div>
    <script>${variant === "escape" ? `onkeydown = (event) => (box.hidden ||= event.key === "Escape");` : ""}</script>`,
});
