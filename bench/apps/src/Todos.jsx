// The component of both React and Preact, which differ only in whose hook it uses.

import { FILTERS, add, remove, rename, shown, toggle } from "./items.js";

const focus = (field) => field?.focus();

export function Todos({ useState }) {
  const [items, setItems] = useState([]);
  const [draft, setDraft] = useState("");
  const [filter, setFilter] = useState("All");
  const [editing, setEditing] = useState(0);

  function submit(event) {
    if (event.key !== "Enter") return;
    setItems(add(items, draft));
    setDraft("");
  }

  function commit(event) {
    setItems(rename(items, editing, event.target.value));
    setEditing(0);
  }

  const row = ({ id, title, done }) =>
    id === editing ? (
      <li key={id} className="editing">
        <input ref={focus} defaultValue={title} onBlur={commit} onKeyDown={(event) => event.key === "Enter" && event.target.blur()} />
      </li>
    ) : (
      <li key={id} className={done ? "completed" : ""}>
        <div className="toggle" onClick={() => setItems(toggle(items, id))} />
        <span className="title" onDoubleClick={() => setEditing(id)}>{title}</span>
        <span className="destroy" onClick={() => setItems(remove(items, id))}>×</span>
      </li>
    );

  return (
    <>
      <input id="new-todo" placeholder="What is next?" value={draft} onChange={(event) => setDraft(event.target.value)} onKeyDown={submit} />
      <ul id="todo-list">{shown(items, filter).map(row)}</ul>
      <div id="filters">
        {FILTERS.map((name) => (
          <span key={name} className={name === filter ? "selected" : ""} onClick={() => setFilter(name)}>{name}</span>
        ))}
      </div>
    </>
  );
}
