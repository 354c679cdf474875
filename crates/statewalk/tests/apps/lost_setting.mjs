// A setting that stays in its field. All say "Saved", and "faulty" stores it under the wrong key.
// "faulty-pair" and "sound-pair" have another field before it, which is kept.

export default (variant) => ({
  html: `<form id="form">${variant.endsWith("pair") ? `<input id="club" aria-label="Club">` : ""}
    <input id="motto" aria-label="Motto"><button>Save</button></form><p id="note" role="status"></p>
    <script>
      motto.value = localStorage.motto ?? "${variant.endsWith("pair") ? "" : "Onward"}";
      if (window.club) club.value = localStorage.club ?? "";
      form.onsubmit = (event) => {
        event.preventDefault();
        localStorage.${variant.startsWith("faulty") ? "moto" : "motto"} = motto.value;
        localStorage.club = window.club?.value;
        note.textContent = "Saved";
      };
    </script>`,
});
