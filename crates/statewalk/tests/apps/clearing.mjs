// Fields without a form, beside a button whose name ends in a word that would send one.

export default () => ({
  html: `<section><input aria-label="Task"><input aria-label="Owner"><button>Remove done</button></section>`,
});
