import { createApp, ref } from "vue";
import { FILTERS, add, remove, rename, shown, toggle } from "./items.js";

createApp({
  directives: { focus: { mounted: (field) => field.focus() } },
  setup() {
    const state = { items: ref([]), draft: ref(""), filter: ref("All"), editing: ref(0) };
    return { ...state, FILTERS, add, remove, rename, shown, toggle };
  },
  template: `
    <input id="new-todo" placeholder="What is next?" v-model="draft" @keyup.enter="items = add(items, draft); draft = ''">
    <ul id="todo-list">
      <li v-for="{ id, title, done } in shown(items, filter)" :key="id" :class="{ completed: done, editing: id === editing }">
        <input v-if="id === editing" v-focus :value="title" @keyup.enter="$event.target.blur()"
          @blur="items = rename(items, id, $event.target.value); editing = 0">
        <template v-else>
          <div class="toggle" @click="items = toggle(items, id)"></div>
          <span class="title" @dblclick="editing = id">{{ title }}</span>
          <span class="destroy" @click="items = remove(items, id)">×</span>
        </template>
      </li>
    </ul>
    <div id="filters">
      <span v-for="name in FILTERS" :class="{ selected: name === filter }" @click="filter = name">{{ name }}</span>
    </div>`,
}).mount("#app");
