// Help always throws. In "faulty" Pay throws too, and Chromium words both errors alike.

export default () => ({
  serve: ({ state, page }) => page(`<h1>Shop</h1><button onclick="help()">Help</button><button onclick="pay()">Pay</button>
    <script>
      const shop = { cart: [] };
      function help() { shop.topics.map(String); }
      function pay() { shop.${state.variant === "faulty" ? "basket" : "cart"}.map(String); }
    </script>`),
});
