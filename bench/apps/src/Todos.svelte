<script>
  import { FILTERS, add, remove, rename, shown, toggle } from "./items.js";

  let items = $state([]);
  let draft = $state("");
  let filter = $state("All");
  let editing = $state(0);

  function submit(event) {
    if (event.key !== "Enter") return;
    items = add(items, draft);
    draft = "";
  }

  function commit(event) {
    items = rename(items, editing, event.target.value);
    editing = 0;
  }
</script>

<input id="new-todo" placeholder="What is next?" bind:value={draft} onkeydown={submit}>
<ul id="todo-list">
  {#each shown(items, filter) as { id, title, done } (id)}
    <li class={{ completed: done, editing: id === editing }}>
      {#if id === editing}
        <input value={title} {@attach (field) => field.focus()} onblur={commit} onkeydown={(event) => event.key === "Enter" && event.target.blur()}>
      {:else}
        <div class="toggle" onclick={() => (items = toggle(items, id))}></div>
        <span class="title" ondblclick={() => (editing = id)}>{title}</span>
        <span class="destroy" onclick={() => (items = remove(items, id))}>×</span>
      {/if}
    </li>
  {/each}
</ul>
<div id="filters">
  {#each FILTERS as name}
    <span class={{ selected: name === filter }} onclick={() => (filter = name)}>{name}</span>
  {/each}
</div>
