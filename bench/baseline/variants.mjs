// The faults and refactorings that bench/run baseline plants. A fault that is missed stays as it is.

/**
 * Replaces each `from` in `file` by `to`. With `everyPage`, it does so in all other HTML files too.
 * @typedef {{ file: string, from: string, to: string, everyPage?: boolean }} Edit
 * @typedef {{ name: string, kind: "fault" | "refactoring", subject: string, effect: string, edits: Edit[] }} Variant
 */

const REACT = "examples/react/js";
const VUE = "examples/vue";
const EDITOR = "dist/jsoneditor.js";
const DASHBOARD = "index2.html";

/** @type {(kind: Variant["kind"]) => (subject: string, name: string, effect: string, ...edits: Edit[]) => Variant} */
const variant = (kind) => (subject, name, effect, ...edits) => ({ name: `${subject}-${name}`, kind, subject, effect, edits });
const fault = variant("fault");
const refactoring = variant("refactoring");

export const VARIANTS = [
  fault("react", "count", "The count of items left is one too high.",
    { file: `${REACT}/footer.jsx`, from: "{this.props.count}", to: "{this.props.count + 1}" }),
  fault("react", "plural", 'The footer says "1 items left".',
    { file: `${REACT}/utils.js`, from: "count === 1", to: "count === 0" }),
  fault("react", "filter", "The Active filter shows the completed items.",
    { file: `${REACT}/app.jsx`, from: "return !todo.completed", to: "return todo.completed" }),
  fault("react", "order", "The list is in reverse order.",
    { file: `${REACT}/app.jsx`, from: "{todoItems}", to: "{todoItems.reverse()}" }),
  fault("react", "delete", "An item's delete button does nothing.",
    { file: `${REACT}/todoItem.jsx`, from: "onClick={this.props.onDestroy}", to: "" }),
  fault("react", "edit", "An edited title is lost.",
    { file: `${REACT}/todoModel.js`, from: "{title: text}", to: "{text: text}" }),

  fault("vue", "link", "The Completed link leads to the active items.",
    { file: `${VUE}/index.html`, from: "#/completed", to: "#/active" }),
  fault("vue", "field", "The field keeps its text after an item is added.",
    { file: `${VUE}/js/app.js`, from: "this.newTodo = '';", to: "" }),
  fault("vue", "clear", "The Clear completed button never appears.",
    { file: `${VUE}/index.html`, from: "length > remaining", to: "length < remaining" }),
  fault("vue", "toggle", "The toggle for all items completes none.",
    { file: `${VUE}/js/app.js`, from: "completed = value", to: "complete = value" }),

  fault("jsoneditor", "label", 'The menu of modes says "From" for "Form".',
    { file: EDITOR, from: "modeFormText: 'Form'", to: "modeFormText: 'From'" }),
  fault("jsoneditor", "button", "The Collapse all button is missing.",
    { file: EDITOR, from: "this.menu.appendChild(collapseAll);", to: "" }),
  fault("jsoneditor", "handler", "The Expand all button collapses.",
    { file: EDITOR, from: "editor.expandAll()", to: "editor.collapseAll()" }),
  fault("jsoneditor", "dialog", "The Sort dialog stays open after OK.",
    { file: EDITOR, from: "modal.close();\n      onSort(", to: "onSort(" }),
  fault("jsoneditor", "document", "Switching the mode loses the document.",
    { file: EDITOR, from: "'set'](data)", to: "'set'](asText ? '{}' : {})" }),

  fault("adminlte", "header", "The name in every page's header is misspelt.",
    { file: DASHBOARD, from: "</b>LTE</span>", to: "</b>LET</span>", everyPage: true }),
  fault("adminlte", "link", "The dashboard's Widgets link leads to the calendar.",
    { file: DASHBOARD, from: "pages/widgets.html", to: "pages/calendar.html" }),
  fault("adminlte", "panel", "The settings panel does not open.",
    { file: DASHBOARD, from: 'toggle="control-sidebar"', to: 'toggle="controlsidebar"', everyPage: true }),
  fault("adminlte", "remove", "A box's remove button leaves it in place.",
    { file: "dist/js/app.min.js", from: "slideUp(this.animationSpeed)", to: "slideDown(this.animationSpeed)" }),
  fault("adminlte", "value", 'The menu of messages says "undefined messages".',
    { file: DASHBOARD, from: "4 messages", to: "undefined messages", everyPage: true }),

  refactoring("react", "wrappers", "The list and the footer each get a wrapper div.",
    { file: `${REACT}/app.jsx`, from: "{main}", to: '<div className="list-area">{main}</div>' },
    { file: `${REACT}/app.jsx`, from: "{footer}", to: "<div>{footer}</div>" }),
  refactoring("jsoneditor", "classes", "The class of the toolbar and the menus is renamed.",
    { file: EDITOR, from: "jsoneditor-menu", to: "jsoneditor-commands" },
    { file: "dist/jsoneditor.css", from: "jsoneditor-menu", to: "jsoneditor-commands" }),
  refactoring("adminlte", "both", "The page gets a wrapper div, and the classes of its products are renamed.",
    { file: DASHBOARD, from: '<div class="wrapper">', to: '<div><div class="wrapper">' },
    { file: DASHBOARD, from: "<!-- ./wrapper -->", to: "</div>" },
    { file: DASHBOARD, from: "product-", to: "article-" },
    { file: "dist/css/AdminLTE.min.css", from: "product-", to: "article-" }),
];
