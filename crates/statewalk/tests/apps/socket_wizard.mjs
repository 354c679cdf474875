// The server draws every screen, and sends it over a socket some time after each click.
//   sound, faulty   the answer comes alone. The last screen of "faulty" has a button that throws.
//   receipts        a receipt comes first, and a heartbeat all the time

const SCREENS = ["Projects", "New project", "Members", "Summary"];
const BUTTONS = ["Create", "Add members", "Review", "Launch"];

export default (variant) => {
  const last = `<h1>Launched</h1><button onclick="reach('launched'); ${variant === "faulty" ? "throw new Error('no project')" : ""}">Open</button>`;
  const draw = (step) => (SCREENS[step] ? `<h1>${SCREENS[step]}</h1><button data-to="${step + 1}">${BUTTONS[step]}</button>` : last);
  return {
    html: `<main>${draw(0)}</main>
      <script>
        const main = document.querySelector("main");
        const socket = new WebSocket("ws://" + location.host);
        const opened = new Promise((resolve) => (socket.onopen = resolve));
        socket.onmessage = ({ data }) => data.startsWith("<") && (main.innerHTML = data);
        main.onclick = ({ target }) => target.dataset.to && opened.then(() => socket.send(target.dataset.to));
      </script>`,
    socket({ socket }) {
      if (variant === "receipts") {
        const heartbeat = setInterval(() => socket.send("ping"), 700);
        socket.on("close", () => clearInterval(heartbeat));
      }
      socket.on("message", (step) => {
        if (variant === "receipts") socket.send("received");
        setTimeout(() => socket.send(draw(Number(step))), 80);
      });
    },
  };
};
