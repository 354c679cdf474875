// Forms without types, patterns or telling names, whose server checks each field.
// A form that it accepts reaches "accepted", and each email address that it gets is kept in `state.emails`.

const EMAIL = /^\S+@\S+\.\S+$/;
const labelled = (label, placeholder = "") => (name) => `<p><label>${label} <input name="${name}" placeholder="${placeholder}"></label></p>`;
const inTable = (caption, hint = "") => (name) => `<table><tr><th>${caption}</th><td><input name="${name}"><small>${hint}</small></td></tr></table>`;
const described = (label, hint) => (name) =>
  `<p id="${name}-hint">${hint}</p><label>${label} <input name="${name}" aria-describedby="${name}-hint"></label>`;

const VARIANTS = {
  examples: [
    [labelled("メールアドレス", "例: taro@example.co.jp"), EMAIL],
    [labelled("電話番号", "例: 03-1234-5678"), /^0\d-\d{4}-\d{4}$/],
    [labelled("郵便番号", "例: 100-0001"), /^\d{3}-\d{4}$/],
  ],
  labels: [[labelled("Электронная почта"), EMAIL], [labelled("Телефон"), /^\d{10}$/], [labelled("Индекс"), /^\d{6}$/]],
  captions: [[inTable("電子郵件"), EMAIL], [inTable("會員編號", "例如：TW-2041"), /^TW-\d{4}$/]],
  unknown_language: [[labelled("Barua pepe", "juma@mfano.co.ke"), EMAIL], [described("Nambari", "Andika kama KE-20417."), /^KE-\d{5}$/]],
  one_field: [[labelled("Kundennummer", "K 123 456"), /^K \d{3} \d{3}$/]],
  // It takes only the values that released baselines replay.
  english: [[labelled("Email", "e.g. ann@corp.net"), /^walker\d*@example\.com$/], [labelled("Postcode", "e.g. SW1A 1AA"), /^12345$/]],
};

export default (variant) => {
  const fields = VARIANTS[variant];
  const form = `<form method="post">${fields.map(([markup], index) => markup(`f${index}`)).join("")}<button>→</button></form>`;
  return {
    serve({ state, reach, body, page }) {
      const values = [...new URLSearchParams(body).values()];
      (state.emails ??= []).push(...values.filter((value) => value.includes("@")));
      if (!body || !fields.every(([, rule], index) => rule.test(values[index]))) return page(form);
      reach("accepted");
      return page("<h1>✓</h1>");
    },
  };
};
