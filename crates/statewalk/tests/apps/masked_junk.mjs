// Today's date, which a baseline masks, and a link to another site, which is never followed.
//   date   the date is "Invalid Date"
//   link   the link's target ends in "undefined"

export default () => ({
  serve: ({ state: { variant }, page }) => page(`<h1>Shop</h1>
    <p>Ordered on ${variant === "date" ? new Date(NaN) : new Date().toISOString().slice(0, 10)}</p>
    <p id="notice"></p><button onclick="notice.textContent = 'Help is here'">Help</button>
    <a href="https://pay.example.invalid/${variant === "link" ? undefined : "checkout"}">Pay with partner</a>`),
});
