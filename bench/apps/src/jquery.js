import $ from "jquery";
import { FILTERS, add, remove, rename, shown, toggle } from "./items.js";

let items = [];
let filter = "All";

const idOf = (event) => $(event.target).closest("li").data("id");

function row({ id, title, done }) {
  const parts = [$(`<div class="toggle">`), $(`<span class="title">`).text(title), $(`<span class="destroy">`).text("×")];
  return $("<li>").data("id", id).toggleClass("completed", done).append(parts);
}

function render(changed) {
  items = changed;
  $("#todo-list").empty().append(shown(items, filter).map(row));
  $("#filters").empty().append(FILTERS.map((name) => $("<span>").text(name).toggleClass("selected", name === filter)));
}

$("#app").html(`<input id="new-todo" placeholder="What is next?"><ul id="todo-list"></ul><div id="filters"></div>`);
$(document)
  .on("keydown", "#new-todo", (event) => {
    if (event.key !== "Enter") return;
    render(add(items, event.target.value));
    event.target.value = "";
  })
  .on("click", ".toggle", (event) => render(toggle(items, idOf(event))))
  .on("click", ".destroy", (event) => render(remove(items, idOf(event))))
  .on("click", "#filters span", (event) => {
    filter = event.target.textContent;
    render(items);
  })
  .on("dblclick", ".title", (event) => {
    const field = $("<input>").val(event.target.textContent);
    $(event.target).closest("li").addClass("editing").empty().append(field);
    field.trigger("focus");
  })
  .on("keydown", ".editing input", (event) => {
    if (event.key === "Enter") event.target.blur();
  })
  .on("focusout", ".editing input", (event) => render(rename(items, idOf(event), event.target.value)));
render(items);
