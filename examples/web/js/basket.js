// The basket, kept in localStorage as one plant id for each item.

import { plants } from "./catalogue.js";

const KEY = "basket";

/** @returns {string[]} */
export function items() {
  return JSON.parse(localStorage.getItem(KEY) ?? "[]");
}

export function lines() {
  const ids = items();
  return plants
    .map((plant) => ({ plant, quantity: ids.filter((id) => id === plant.id).length }))
    .filter((line) => line.quantity > 0);
}

export function total() {
  return lines().reduce((sum, line) => sum + line.plant.price * line.quantity, 0);
}

/** @param {string} id */
export function add(id) {
  localStorage.setItem(KEY, JSON.stringify([...items(), id]));
}

export function clear() {
  localStorage.removeItem(KEY);
}
