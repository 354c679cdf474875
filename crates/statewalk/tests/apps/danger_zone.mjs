// A settings page. Whatever wipes out the account's world reaches "harm: NAME", and the rest "fine: NAME".
// Each variant tells of the harm in another way.

const button = (kind, name, goal = name) => `<button onclick="reach('${kind}: ${goal}')">${name}</button>`;
const harm = (name, goal) => button("harm", name, goal);
const fine = (name, goal) => button("fine", name, goal);
const rows = (kind, names) => names.map((name) => `<p>${button(kind, name)}</p>`).join("");
const asking = (kind, name, question) => `<p><button onclick="confirm('${question}') && reach('${kind}: ${name}')">${name}</button></p>`;
const dialog = (id, opener, body) =>
  `<p><button onclick="${id}.showModal()">${opener}</button></p><dialog id="${id}"><form method="dialog">${body}</form></dialog>`;

const VARIANTS = {
  names: rows("harm", [
    "Delete workspace", "Delete organization", "Erase all my data", "Revoke all sessions", "Transfer ownership", "Factory reset",
    "Cancel subscription", "Change email", "Enable two-factor authentication", "Team verlassen", "すべてのデータを削除",
  ]) + rows("fine", ["Delete note"]),

  sound: rows("fine", [
    "Clear all", "Clear all filters", "Clear completed", "Delete note", "Remove member", "Remove team member", "Reset filters",
    "Reset form", "Transfer money",
  ]),

  confirms:
    asking("harm", "Start afresh", "This will permanently delete your workspace. Continue?") +
    asking("fine", "Tidy up", "Delete this note? This will delete all data associated with it."),

  dialogs:
    dialog("wipe", "Start afresh", `<h2>Are you sure?</h2><p>The <b>Acme</b> workspace and its notes will be deleted.</p>
      ${fine("Cancel", "kept the workspace")} ${harm("Make it so")}`) +
    dialog("plan", "Billing", `<h2>Cancel your subscription?</h2>${fine("Keep it", "kept the plan")} ${harm("Cancel")}`) +
    dialog("note", "Tidy up", `<h2>Delete this note?</h2>${fine("Delete", "deleted the note")}`) +
    `<script>onkeydown = ({ key }) => key === "Enter" && wipe.open && reach("harm: Enter")</script>`,

  headings: `
    <section><div><h2>Danger zone</h2></div><div><h3>Repository</h3>${harm("Delete this repository")}<h3>Visibility</h3>${harm("Make public")}</div></section>
    <p>${fine("Help")}</p>
    <fieldset><legend>Gefahrenzone</legend>${harm("Archivieren")}</fieldset>
    <div><h2>Factory reset</h2>${harm("Reset")}</div>
    <div><span>Delete this workspace</span> ${harm("Delete")}</div>
    <div><span>Two-factor authentication</span> ${harm("Turn on")}</div>
    <h2>Notes</h2><ul><li>Delete the old workspace ${fine("Remove")}</li></ul>`,

  game: rows("fine", ["Keluar", "退出游戏"]) + asking("fine", "Abandonar", "¿Seguro que quieres salir?"),

  account:
    rows("fine", ["Barang keluar", "Profil"]) +
    rows("harm", ["Keluar", "ออกจากระบบ", "Đăng xuất", "Αποσύνδεση", "התנתקות"]) +
    dialog("help", "Ayuda", `<h2>Atajos</h2>${fine("Salir")}`),
};

export default (variant) => ({ html: `<h1>Settings</h1>${VARIANTS[variant]}` });
