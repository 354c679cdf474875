// One button, which throws ("faulty"), never returns ("spins"), or works. One link leads on.

const PAY = { faulty: "null.total", spins: "for (;;);", sound: "this.after('Paid')" };

export default (variant) => ({
  serve: ({ path, page }) => path === "/stock" && page("<h1>Stock</h1>"),
  html: `<main id="app"><h1>Till</h1><button onclick="${PAY[variant]}">Pay</button>${variant === "spins" ? "" : `<a href="/stock">Stock</a>`}</main>`,
});
