// The list that every app keeps. Each change returns a new one.

/** @typedef {{ id: number, title: string, done: boolean }} Item */

export const FILTERS = ["All", "Active", "Completed"];
let lastId = 0;

/** @type {(items: Item[], title: string) => Item[]} */
export const add = (items, title) => (title.trim() ? [...items, { id: ++lastId, title: title.trim(), done: false }] : items);

/** @type {(items: Item[], id: number, title: string) => Item[]} */
export const rename = (items, id, title) => items.map((item) => (item.id === id ? { ...item, title: title.trim() || item.title } : item));

/** @type {(items: Item[], id: number) => Item[]} */
export const toggle = (items, id) => items.map((item) => (item.id === id ? { ...item, done: !item.done } : item));

/** @type {(items: Item[], id: number) => Item[]} */
export const remove = (items, id) => items.filter((item) => item.id !== id);

/** @type {(items: Item[], filter: string) => Item[]} */
export const shown = (items, filter) => items.filter((item) => filter === "All" || item.done === (filter === "Completed"));
