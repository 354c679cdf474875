// The first screen comes late. The variant says what is shown until then, or that its button throws.

const MEANWHILE = { faulty: "Loading…", sound: "Loading…", blank: "", splash: "<h1>Till</h1>" };

export default (variant) => ({
  html: `<div id="root">${MEANWHILE[variant]}</div>
    <script>
      function pay() {
        reach("paid");
        ${variant === "faulty" ? `throw new Error("no total");` : ""}
      }
      setTimeout(() => (root.innerHTML = '<button onclick="pay()">Pay</button>'), 1500);
    </script>`,
});
