// A setting that stays in its field. Both say "Saved", and "faulty" stores it under the wrong key.

export default (variant) => ({
  html: `<form id="form"><input id="motto" aria-label="Motto"><button>Save</button></form><p id="note" role="status"></p>
    <script>
      motto.value = localStorage.motto ?? "Onward";
      form.onsubmit = (event) => {
        event.preventDefault();
        localStorage.${variant === "faulty" ? "moto" : "motto"} = motto.value;
        note.textContent = "Saved";
      };
    </script>`,
});
