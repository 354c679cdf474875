// Wraps the browser's functions, to watch calls without changing what they do, and keeps the originals that the hooks need.

// Captured now, before the page can replace them.
export const { apply, construct, ownKeys } = Reflect;
const { toString: functionToString } = Function.prototype;
const { then: promiseThen } = Promise.prototype;
const { addEventListener: nativeListen } = EventTarget.prototype;
export const nativeTimeout = setTimeout.bind(window);
export const nativeFrame = requestAnimationFrame.bind(window);
export const clock = performance.now.bind(performance);

/**
 * A proxy keeps the function's name and its `[native code]` source, which libraries check.
 * @param {any} owner
 * @param {string | symbol} method A method, or a class.
 * @param {(call: () => any, args: any[], self: any) => any} around May change `args` before the call.
 */
export function intercept(owner, method, around) {
  if (!owner?.[method]) return;
  owner[method] = new Proxy(owner[method], {
    apply: (original, self, args) => around(() => apply(original, self, args), args, self),
    construct: (original, args, subclass) => around(() => construct(original, args, subclass), args, undefined),
  });
}

/**
 * The same for the getter or setter of a property.
 * @param {object} owner
 * @param {string} property
 * @param {"get" | "set"} accessor
 * @param {Parameters<typeof intercept>[2]} around
 */
export function interceptAccessor(owner, property, accessor, around) {
  const descriptor = Object.getOwnPropertyDescriptor(owner, property);
  if (!descriptor?.[accessor]) return;
  intercept(descriptor, accessor, around);
  Object.defineProperty(owner, property, descriptor);
}

/**
 * @param {EventTarget} target
 * @param {string[]} types
 * @param {(event: any) => void} listener Listens in the capture phase.
 */
export function listenTo(target, types, listener) {
  for (const type of types) apply(nativeListen, target, [type, listener, true]);
}

/**
 * @template Value
 * @param {Promise<Value>} promise
 * @param {(value?: Value) => void} onSettled Gets no value if the promise is rejected.
 * @returns {Promise<Value>} A copy for the page, so that a rejection stays the page's to handle.
 */
export function whenSettled(promise, onSettled) {
  apply(promiseThen, promise, [onSettled, () => onSettled()]);
  return apply(promiseThen, promise, []);
}

/**
 * @param {[owner: unknown, methods: string[]][]} watched
 * @param {() => void} onCall Runs before each call of any of them.
 */
export function beforeCalls(watched, onCall) {
  for (const [owner, methods] of watched) {
    for (const method of methods) intercept(owner, method, (call) => (onCall(), call()));
  }
}

/**
 * @param {unknown} callback
 * @returns {string} Empty for what is no function.
 */
export function sourceOf(callback) {
  return typeof callback === "function" ? apply(functionToString, callback, []) : "";
}

/** The page's own objects, or a built-in that it has broken, may throw, which must not count as the page's error. @param {() => void} read */
export function ignoringErrors(read) {
  try {
    read();
  } catch {
    // Nothing is reported.
  }
}
