// GraphQL answers 200 whatever happens. The "faulty" app's resolver crashes. Both refuse a sign-up.

const CRASH = { message: "Cannot read properties of null (reading 'id')", path: ["invoices"], extensions: { code: "INTERNAL_SERVER_ERROR" } };
const REFUSAL = { message: "That address is taken", path: ["signUp"], extensions: { code: "BAD_USER_INPUT" } };

export default (variant) => ({
  html: `<h1>Billing</h1><p id="notice" role="alert"></p>
    <button onclick="ask('invoices')">Invoices</button> <button onclick="ask('signUp')">Join</button>
    <script>
      async function ask(field) {
        const reply = await (await fetch("/graphql", { method: "POST", body: field })).json();
        notice.textContent = reply.errors ? "Something went wrong" : "Loaded";
      }
    </script>`,
  serve({ path, body, json }) {
    const error = body === "signUp" ? REFUSAL : variant === "faulty" && CRASH;
    return path === "/graphql" && json(error ? { data: null, errors: [error] } : { data: { invoices: [] } });
  },
});
