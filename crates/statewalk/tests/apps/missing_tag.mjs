// A script of another site cannot be loaded. Three buttons miss it in three ways. The "faulty" app
// also has two mistakes of its own.

const MISTAKES = `<button onclick="saveOrder()">Save</button><script>const data = {}; data.items.map(String)</script>`;

export default (variant) => ({
  html: `<script>document.write('<script src="http://localhost:' + location.port + '/tag.js"><\\/script>')</script>
    <h1>Shop</h1>
    <button onclick="analytics.page()">Help</button>
    <button onclick="window.analytics.track('buy')">Buy</button>
    <button onclick="checkout.open()">Pay</button>
    <script>var checkout = new Payments()</script>
    ${variant === "faulty" ? MISTAKES : ""}`,
  serve: ({ path, request }) => path === "/tag.js" && request.socket.destroy(),
});
