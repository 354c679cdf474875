// Reads and restores local storage, session storage and IndexedDB, in the format of Playwright's storage state.

/** @typedef {{name: string, value: string}} Item */

/**
 * IndexedDB as Playwright's storage state has it. What JSON cannot hold is in the `Encoded` fields.
 * @typedef {{keyPath?: string, keyPathArray?: string[]}} KeyPath
 * @typedef {{key?: any, keyEncoded?: any, value?: any, valueEncoded?: any}} SavedRecord
 * @typedef {KeyPath & {name: string, unique: boolean, multiEntry: boolean}} SavedIndex
 * @typedef {KeyPath & {name: string, autoIncrement: boolean, indexes?: SavedIndex[], records?: SavedRecord[]}} SavedStore
 * @typedef {{name: string, version: number, stores?: SavedStore[]}} SavedDatabase
 */

/** A larger database holds the app's data rather than a session, and would slow each reset. Both are guesses. */
const MAX_RECORDS = 500;
const MAX_DATABASE_CHARACTERS = 500_000;
/** Opening a database waits for as long as the app upgrades it. */
const MAX_DATABASE_MILLIS = 3000;

/** The names that Playwright gives to typed arrays. @type {Record<string, string>} */
const TYPED_ARRAYS = {
  i8: "Int8Array", ui8: "Uint8Array", ui8c: "Uint8ClampedArray", i16: "Int16Array", ui16: "Uint16Array",
  i32: "Int32Array", ui32: "Uint32Array", f32: "Float32Array", f64: "Float64Array",
};

/** What `readStorage` gave last, as JSON. */
let lastStorage = "";

/**
 * `OriginStorage` in access/, as JSON. It lacks `indexedDB` if that was not read.
 * @param {{withDatabases?: boolean, ifChanged?: boolean}} how With `ifChanged`, the same as last time is null.
 */
export async function readStorage({ withDatabases, ifChanged }) {
  /** By index, since an item called `key` or `length` is no property. @param {Storage} storage */
  const items = (storage) => Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "")
    .map((name) => ({ name, value: storage.getItem(name) }));
  const tooLate = () => new Promise((resolve) => setTimeout(resolve, MAX_DATABASE_MILLIS));
  const indexedDB = withDatabases ? await Promise.race([readDatabases().catch(() => undefined), tooLate()]) : undefined;
  const stored = JSON.stringify({ origin: location.origin, localStorage: items(localStorage), sessionStorage: items(sessionStorage), indexedDB });
  const isSame = stored === lastStorage;
  lastStorage = stored;
  return ifChanged && isSame ? null : stored;
}

/** @param {{localStorage?: Item[], sessionStorage?: Item[], indexedDB?: SavedDatabase[]} | null} stored */
export async function writeStorage(stored) {
  window.name = "";
  sessionStorage.clear();
  for (const { name, value } of stored?.localStorage ?? []) localStorage.setItem(name, value);
  for (const { name, value } of stored?.sessionStorage ?? []) sessionStorage.setItem(name, value);
  for (const database of stored?.indexedDB ?? []) await writeDatabase(database);
}

/**
 * A database is saved whole or not at all, since an app may break on a part of one.
 * @returns {Promise<SavedDatabase[]>}
 */
export async function readDatabases() {
  const saved = [];
  for (const { name = "" } of Array.from(await indexedDB.databases())) {
    const database = await readDatabase(name).catch(() => null);
    if (database && JSON.stringify(database).length <= MAX_DATABASE_CHARACTERS) saved.push(database);
  }
  return saved;
}

/** @param {string} name */
async function readDatabase(name) {
  const opening = indexedDB.open(name);
  // It has been deleted since it was listed, and must not be made again.
  opening.onupgradeneeded = () => opening.transaction?.abort();
  const database = await resultOf(opening);
  try {
    const names = Array.from(database.objectStoreNames);
    const stores = names.map((store) => readStore(database.transaction(store).objectStore(store)));
    return { name, version: database.version, stores: await Promise.all(stores) };
  } finally {
    database.close();
  }
}

/** @param {IDBObjectStore} store @returns {Promise<SavedStore>} */
async function readStore(store) {
  /** @param {string | string[] | null} path */
  const keyPath = (path) => (path === null ? {} : typeof path === "string" ? { keyPath: path } : { keyPathArray: Array.from(path) });
  const indexes = Array.from(store.indexNames, (name) => store.index(name))
    .map((index) => ({ name: index.name, unique: index.unique, multiEntry: index.multiEntry, ...keyPath(index.keyPath) }));
  const [keys, values] = await Promise.all([resultOf(store.getAllKeys(null, MAX_RECORDS + 1)), resultOf(store.getAll(null, MAX_RECORDS + 1))]);
  if (keys.length > MAX_RECORDS) throw new RangeError("too many records");
  /** @param {string} field @param {unknown} value */
  const saved = (field, value) => (isJson(value) ? { [field]: value } : { [`${field}Encoded`]: encodeValue(value, { last: 0 }) });
  const records = Array.from(values, (value, index) => ({ ...(store.keyPath === null && saved("key", keys[index])), ...saved("value", value) }));
  return { name: store.name, autoIncrement: store.autoIncrement, ...keyPath(store.keyPath), indexes, records };
}

/** @param {SavedDatabase} saved */
async function writeDatabase({ name, version, stores = [] }) {
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = () => {
    for (const { name, autoIncrement, keyPath, keyPathArray, indexes = [], records = [] } of stores) {
      const store = opening.result.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
      for (const { name, keyPath = "", keyPathArray, unique, multiEntry } of indexes) {
        store.createIndex(name, keyPathArray ?? keyPath, { unique, multiEntry });
      }
      for (const record of records) {
        const value = "valueEncoded" in record ? decodeValue(record.valueEncoded, new Map()) : record.value;
        store.put(value, "keyEncoded" in record ? decodeValue(record.keyEncoded, new Map()) : record.key);
      }
    }
  };
  (await resultOf(opening)).close();
}

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Such as "Date". Unlike `instanceof`, it works across worlds. @param {unknown} value */
function classOfValue(value) {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

/** @param {any} value @returns {boolean} */
function isJson(value) {
  const kind = classOfValue(value);
  if (kind === "Object" || kind === "Array") return Object.values(value).every(isJson);
  return kind === "Number" ? Number.isFinite(value) : ["Null", "String", "Boolean"].includes(kind);
}

/**
 * Throws on what has no encoding, such as a Blob or a CryptoKey.
 * @param {any} value
 * @param {{last: number}} ids
 * @returns {unknown}
 */
function encodeValue(value, ids) {
  const kind = classOfValue(value);
  /** @param {Uint8Array} bytes */
  const base64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const typed = Object.keys(TYPED_ARRAYS).find((short) => TYPED_ARRAYS[short] === kind);
  if (typed) return { ta: { k: typed, b: base64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) } };
  switch (kind) {
    case "String": case "Boolean": return value;
    case "Number": return Number.isFinite(value) ? value : { v: String(value) };
    case "Null": case "Undefined": return { v: String(value) };
    case "BigInt": return { bi: String(value) };
    case "Date": return { d: value.toJSON() };
    case "ArrayBuffer": return { ab: { b: base64(new Uint8Array(value)) } };
    case "Array": return { id: ++ids.last, a: Array.from(value, (item) => encodeValue(item, ids)) };
    case "Object": return { id: ++ids.last, o: Object.entries(value).map(([k, item]) => ({ k, v: encodeValue(item, ids) })) };
    default: throw new TypeError(`a ${kind} cannot be saved`);
  }
}

/**
 * @param {any} encoded
 * @param {Map<number, unknown>} made The objects so far, by id.
 * @returns {any}
 */
function decodeValue(encoded, made) {
  if (typeof encoded !== "object" || encoded === null) return encoded;
  /** @param {string} base64 */
  const buffer = (base64) => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)).buffer;
  if ("ref" in encoded) return made.get(encoded.ref);
  if ("v" in encoded) return encoded.v === "undefined" ? undefined : encoded.v === "null" ? null : Number(encoded.v);
  if ("d" in encoded) return new Date(encoded.d);
  if ("bi" in encoded) return BigInt(encoded.bi);
  if ("r" in encoded) return new RegExp(encoded.r.p, encoded.r.f);
  if ("ab" in encoded) return buffer(encoded.ab.b);
  if ("ta" in encoded) return new (Reflect.get(globalThis, TYPED_ARRAYS[encoded.ta.k]))(buffer(encoded.ta.b));
  /** @type {any} */
  const whole = "a" in encoded ? [] : {};
  made.set(encoded.id, whole);
  for (const item of encoded.a ?? []) whole.push(decodeValue(item, made));
  for (const { k, v } of encoded.o ?? []) whole[k] = decodeValue(v, made);
  return whole;
}

/**
 * How the server answered the first call that the page made in the last `millis`, if the browser has noted that.
 * @param {number} millis
 */
export function firstCallStatus(millis) {
  const since = performance.now() - millis;
  const entries = /** @type {PerformanceResourceTiming[]} */ (Array.from(performance.getEntriesByType("resource")));
  const call = entries.find((entry) => entry.startTime >= since && ["fetch", "xmlhttprequest"].includes(entry.initiatorType));
  return call?.responseStatus || null;
}
