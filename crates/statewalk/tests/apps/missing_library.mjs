// A script of another site cannot be loaded, and its URL does not tell that it defines `Plotter`. The "faulty"
// app also lacks three capitalized names of its own: by a missing import, a misspelling, and in JSX.

const MISTAKES = `<button onclick="new OrderList()">Orders</button>
  <button onclick="new Invioce()">Invoice</button>
  <button onclick="createElement(Basket)">Basket</button>`;

export default (variant) => ({
  html: `<script>document.write('<script src="http://localhost:' + location.port + '/v2/loader.js"><\\/script>')</script>
    <script type="module" src="/orders.js"></script>
    <script>class Invoice {} function createElement() {}</script>
    <h1>Shop</h1>
    <button onclick="const plotter = new Plotter()">Plot</button>
    ${variant === "faulty" ? MISTAKES : ""}`,
  serve({ path, request, send }) {
    if (path === "/orders.js") return send(200, "text/javascript", "export class OrderList {}");
    return path === "/v2/loader.js" && request.socket.destroy();
  },
});
