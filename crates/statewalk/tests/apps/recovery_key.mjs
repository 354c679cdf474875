// "Continue" is enabled once the key has been copied in the way that the variant names, and can be read back.

const WAYS = {
  text: `await navigator.clipboard.writeText("key-1");`,
  item: `await navigator.clipboard.write([new ClipboardItem({ "text/plain": new Blob(["key-1"], { type: "text/plain" }) })]);`,
  command: `const field = document.body.appendChild(document.createElement("textarea"));
    field.value = "key-1";
    field.select();
    if (!document.execCommand("copy")) throw new Error("not copied");
    field.remove();`,
  listener: `document.oncopy = (event) => (event.clipboardData.setData("text/plain", "key-1"), event.preventDefault());
    document.execCommand("copy");`,
};

export default (variant) => ({
  html: `<h1>Recovery key</h1><button id="copy">Copy</button> <button id="next" disabled onclick="reach('continued')">Continue</button>
    <script>
      navigator.clipboard.readText().then((text) => text && reach("found " + text));
      copy.onclick = async () => {
        ${WAYS[variant]}
        next.disabled = (await navigator.clipboard.readText()) !== "key-1";
      };
    </script>`,
});
