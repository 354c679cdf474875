// What the runner tells its user on standard error.

/** The benchmark cannot go on. It is printed without a stack, and the exit code is 3. */
export class Failure extends Error {}

/** A wrong command line. The exit code is 2. */
export class Misuse extends Failure {}

/** @param {string} text */
export const say = (text) => console.error(`==> ${text}`);
