// A payment shows nothing when it works. In "faulty", four in five show "Payment failed".

export default () => ({
  html: `<h1>Checkout</h1><a href="/">Home</a><p id="notice"></p>
    <button onclick="fetch('/pay').then((reply) => reply.text()).then((text) => (notice.textContent = text))">Pay</button>`,
  serve({ state, path, send }) {
    if (path !== "/pay") return;
    if (state.variant === "faulty") state.payments = (state.payments ?? 0) + 1;
    return send(200, "text/plain", state.payments % 5 ? "Payment failed" : "");
  },
});
