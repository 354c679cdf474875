// Modal dialogs and popovers. What a user can press reaches "usable", and no one can press what is named "Inert".

const GOAL = `<button onclick="reach('usable')">Yes</button>`;
const INERT = `<button onclick="reach('inert')">Inert</button>`;

const VARIANTS = {
  layers: `<main id="page" aria-hidden="true"><button popovertarget="menu">More</button>
    <div id="menu" popover><button onclick="menu.hidePopover(); page.inert = true; one.showModal()">Move</button></div>
    <dialog id="one" onclose="page.inert = false"><h2>Move file</h2><button popovertarget="places">Choose folder</button>
      <div id="places" popover><button onclick="two.showModal()">Archive</button></div>
      <dialog id="two"><h2>Are you sure?</h2><form method="dialog">${GOAL}</form></dialog>
    </dialog></main>`,

  // The topmost comes first in the document.
  stacked: `<dialog id="upper">${GOAL}</dialog><dialog id="lower">${INERT}</dialog><script>lower.showModal(); upper.showModal()</script>`,

  shadow: `<div inert>${INERT}<div id="host">${GOAL}</div></div><script>
    host.attachShadow({ mode: "open" }).innerHTML = "<dialog><slot></slot></dialog>";
    host.shadowRoot.firstChild.showModal()</script>`,

  // A frame's modal dialog blocks only that frame.
  frame: `${GOAL}<iframe srcdoc="<button>Inert</button><dialog id=own>Wait</dialog><script>own.showModal()</script>"></iframe>`,

  clipped: `<div style="position: relative; overflow: hidden; height: 0">
    <div id="tip" popover="manual" style="position: absolute">${GOAL}</div></div><script>tip.showPopover()</script>`,

  sound: `<div inert>${INERT}<dialog open>${INERT}</dialog><div id="tip" popover="manual">${INERT}</div></div>
    <div id="toast" popover="manual" style="margin: 0">${INERT}</div>
    <dialog id="modal">${GOAL}<p inert>${INERT}</p></dialog>
    <script>modal.showModal(); tip.showPopover(); toast.showPopover()</script>`,

  own_inert: `<dialog id="modal" inert>${INERT}</dialog>${INERT}<script>modal.showModal()</script>`,
};

export default (variant) => ({ html: VARIANTS[variant] });
