// One link leads to the checkout. "renamed" gives it a new label, and "faulty" also gets the total behind it wrong.

export default () => ({
  serve({ state: { variant }, path, page }) {
    if (path !== "/checkout") {
      return page(`<h1>Basket</h1><a href="/checkout">${variant === "sound" ? "Check out" : "Go to till"}</a>`);
    }
    const total = variant === "faulty" ? "0.00" : "12.50";
    return page(`<h1>Checkout</h1><a href="/">Basket</a>
      <button onclick="sum.textContent = 'Total ${total}'">Add up</button><p id="sum"></p>`);
  },
});
