// "Add a topic", which is tried first, always throws. In "faulty" Pay throws too, and Chromium words both errors alike.

export default () => ({
  serve: ({ state, page }) => page(`<h1>Shop</h1><button onclick="help()">Add a topic</button><button onclick="pay()">Pay</button>
    <script>
      const shop = { cart: [] };
      function help() { shop.topics.map(String); }
      function pay() { shop.${state.variant === "faulty" ? "basket" : "cart"}.map(String); }
    </script>`),
});
