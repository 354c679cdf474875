// The page has a shortcut for pasting, and says what came of it. Only the page's own clipboard holds "own".

export default () => ({
  html: `<input aria-label="Note" readonly>
    <script>
      navigator.clipboard.writeText("own");
      document.addEventListener("keydown", (event) => event.ctrlKey && event.key === "v" && (document.title = "Pasting"));
      document.addEventListener("paste", (event) => reach("pasted " + event.clipboardData.getData("text/plain")));
    </script>`,
});
