// Watches calls to the browser's functions without changing what they do.

/* exported apply, intercept, noticeCalls */

// Taken now, before the page can replace them.
const { apply, construct } = Reflect;

/**
 * A proxy keeps the function's name and native look, which libraries check.
 * @param {any} owner
 * @param {string} method A method, or a class.
 * @param {(call: () => any, args: any[]) => any} around May change `args` before the call.
 */
function intercept(owner, method, around) {
  if (!owner?.[method]) return;
  owner[method] = new Proxy(owner[method], {
    apply: (original, self, args) => around(() => apply(original, self, args), args),
    construct: (original, args, subclass) => around(() => construct(original, args, subclass), args),
  });
}

/**
 * @param {[owner: unknown, methods: string[]][]} watched
 * @param {() => void} notice Runs before each call of any of them.
 */
function noticeCalls(watched, notice) {
  for (const [owner, methods] of watched) {
    for (const method of methods) intercept(owner, method, (call) => (notice(), call()));
  }
}
