// A button asks for the total over a socket, and the answer comes a moment later. That of "faulty" is NaN.

export default () => ({
  html: `<h1>Basket</h1><button onclick="opened.then(() => socket.send('total'))">Show total</button><p id="sum"></p>
    <script>
      const socket = new WebSocket("ws://" + location.host);
      const opened = new Promise((resolve) => (socket.onopen = resolve));
      socket.onmessage = ({ data }) => (sum.textContent = data);
    </script>`,
  socket({ socket, state }) {
    socket.on("message", () => setTimeout(() => socket.send(state.variant === "faulty" ? "Total: NaN" : "Total: 42.50"), 80));
  },
});
