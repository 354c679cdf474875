// Evaluates an invariant. The driver sends this along with each one, so it needs no hooks in the page.

/** @param {() => unknown} invariant It may give a value, a promise or a function. */
export async function invariantHolds(invariant) {
  const value = await invariant();
  return !!(typeof value === "function" ? await value() : value);
}
