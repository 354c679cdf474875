// Watches calls to the browser's functions without changing what they do.

/* exported apply, construct, intercept, interceptSetter, noticeCalls, sourceOf, ownKeys */

// Taken now, before the page can replace them.
const { apply, construct, ownKeys } = Reflect;
const { toString: functionToString } = Function.prototype;

/**
 * A proxy keeps the function's name and native look, which libraries check.
 * @param {any} owner
 * @param {string} method A method, or a class.
 * @param {(call: () => any, args: any[], self: any) => any} around May change `args` before the call.
 */
function intercept(owner, method, around) {
  if (!owner?.[method]) return;
  owner[method] = new Proxy(owner[method], {
    apply: (original, self, args) => around(() => apply(original, self, args), args, self),
    construct: (original, args, subclass) => around(() => construct(original, args, subclass), args, undefined),
  });
}

/**
 * @param {object} owner
 * @param {string} property
 * @param {(self: any, value: unknown) => void} notice Runs after each assignment.
 */
function interceptSetter(owner, property, notice) {
  const descriptor = Object.getOwnPropertyDescriptor(owner, property);
  if (!descriptor?.set) return;
  intercept(descriptor, "set", (call, args, self) => (call(), notice(self, args[0])));
  Object.defineProperty(owner, property, descriptor);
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

/**
 * @param {unknown} callback
 * @returns {string} Empty for what is no function.
 */
function sourceOf(callback) {
  return typeof callback === "function" ? apply(functionToString, callback, []) : "";
}
