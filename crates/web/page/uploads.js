// Gives a file input a small valid file of a type that it accepts.

/** @typedef {{type: string, names: string[], make: () => BlobPart}} Sample */

const SAMPLE_TEXT = "statewalk\n";
const SAMPLE_SIDE = 128;
const SAMPLE_SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64"><circle cx="32" cy="32" r="24"/></svg>\n`;

/**
 * The plainest of each family comes first. `names` are extensions.
 * @type {Sample[]}
 */
const SAMPLES = [
  { type: "text/plain", names: ["txt"], make: () => SAMPLE_TEXT },
  { type: "image/png", names: ["png"], make: () => samplePicture("image/png") },
  { type: "image/jpeg", names: ["jpg", "jpeg"], make: () => samplePicture("image/jpeg") },
  { type: "image/webp", names: ["webp"], make: () => samplePicture("image/webp") },
  { type: "image/gif", names: ["gif"], make: sampleGif },
  { type: "image/svg+xml", names: ["svg"], make: () => SAMPLE_SVG },
  { type: "application/pdf", names: ["pdf"], make: samplePdf },
  { type: "text/markdown", names: ["md", "markdown"], make: () => `# ${SAMPLE_TEXT}` },
  { type: "text/csv", names: ["csv"], make: () => "name,email\nstatewalk,walker@example.com\n" },
  { type: "application/json", names: ["json"], make: () => `{"name": "statewalk"}\n` },
  { type: "text/xml", names: ["xml"], make: () => `<?xml version="1.0"?>\n<name>statewalk</name>\n` },
  { type: "text/html", names: ["html", "htm"], make: () => "<!doctype html>\n<title>statewalk</title>\n<p>statewalk</p>\n" },
  { type: "application/zip", names: ["zip"], make: sampleZip },
  { type: "audio/wav", names: ["wav"], make: sampleWav },
];

/**
 * Words that suggest a type, for an input that does not say what it accepts.
 * @type {Record<string, string>}
 */
const UPLOAD_HINTS = {
  png: "image img photo foto picture avatar logo icon thumbnail screenshot banner bild imagen",
  pdf: "resume cv invoice contract receipt document lebenslauf",
  csv: "spreadsheet",
  zip: "archive",
  wav: "audio sound recording",
};

/** @type {File[]} */
const uploaded = [];

/** The name, type and content in base 64 of each file that was given since the last call. */
export function takeUploads() {
  // As text, since Firefox keeps the bytes of a page's buffers from this world.
  const encoded = (/** @type {File} */ file) =>
    new Promise((resolve) => {
      const reader = new FileReader();
      reader.onloadend = () => resolve(String(reader.result ?? "").split(",").pop());
      reader.readAsDataURL(file);
    });
  return Promise.all(uploaded.splice(0).map(async (file) => [file.name, file.type, await encoded(file)]));
}

/**
 * @param {HTMLInputElement} input
 * @param {boolean} mayGuess Whether words may decide the type for an input that takes any. If not, it gets text.
 * @returns {boolean} Whether they have, and for another type than text.
 */
export function uploadSample(input, mayGuess) {
  const accepted = acceptedSample(input.accept);
  const guessed = mayGuess ? (hintedSample(wordsOf(input)) ?? hintedSample(input.ownerDocument.title)) : undefined;
  const { type, names, make } = accepted ?? guessed ?? SAMPLES[0];
  // The file belongs to the input's own frame, where the app may test it with `instanceof`.
  const view = input.ownerDocument.defaultView ?? window;
  const transfer = new view.DataTransfer();
  transfer.items.add(new view.File([make()], `statewalk.${names[0]}`, { type }));
  uploaded.push(transfer.files[0]);
  input.files = transfer.files;
  input.dispatchEvent(new view.Event("input", { bubbles: true, composed: true }));
  input.dispatchEvent(new view.Event("change", { bubbles: true }));
  return !accepted && type !== SAMPLES[0].type;
}

/**
 * @param {string} accept
 * @returns {Sample | undefined}
 */
function acceptedSample(accept) {
  const specifiers = accept.toLowerCase().split(/[\s,]+/).filter((specifier) => /^\.\w|^\w+\/./.test(specifier));
  for (const specifier of specifiers) {
    const sample = SAMPLES.find((sample) => isAccepted(sample, specifier));
    if (!sample) continue;
    if (specifier.startsWith(".")) return { ...sample, names: [specifier.slice(1)] };
    return specifier.endsWith("*") || specifiers.includes(sample.type) ? sample : { ...sample, type: specifier };
  }
  if (!specifiers.length) return undefined;
  const type = specifiers.find((specifier) => !specifier.startsWith("."))?.replace("video/*", "video/mp4");
  const extension = specifiers.find((specifier) => specifier.startsWith("."))?.slice(1) ?? type?.match(/\w+$/)?.[0];
  return { type: type ?? "application/octet-stream", names: [extension ?? "bin"], make: () => SAMPLE_TEXT };
}

/** @param {Sample} sample @param {string} specifier */
function isAccepted({ type, names }, specifier) {
  if (specifier.endsWith("/*")) return type.startsWith(specifier.slice(0, -1));
  // This also takes other spellings, such as image/jpg, audio/x-wav and application/x-zip-compressed.
  return type === specifier || names.includes(specifier.replace(/^\.|^\w+\/(x-)?|-compressed$/g, ""));
}

/** @param {HTMLInputElement} input */
function wordsOf(input) {
  const labels = Array.from(input.labels ?? [], (label) => label.textContent);
  return [input.name, input.id, input.ariaLabel, ...labels].join(" ");
}

/** @param {string} text */
function hintedSample(text) {
  const words = text.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().split(/[^a-z]+/);
  /** @param {string} word */
  const isMentioned = (word) => words.includes(word) || words.includes(`${word}s`);
  return (
    SAMPLES.find(({ names }) => names.some(isMentioned)) ??
    SAMPLES.find(({ names }) => UPLOAD_HINTS[names[0]]?.split(" ").some(isMentioned))
  );
}

/** @param {string} binary One character for each byte. */
function bytesOfBinary(binary) {
  return Uint8Array.from(binary, (byte) => byte.charCodeAt(0));
}

/** @param {number} size In bytes, for each number. @param {number[]} numbers */
function littleEndian(size, ...numbers) {
  const bytes = numbers.flatMap((number) => Array.from({ length: size }, (_, position) => (number >>> (8 * position)) & 255));
  return String.fromCharCode(...bytes);
}

/** @param {string} type */
function samplePicture(type) {
  const canvas = /** @type {HTMLCanvasElement} */ (document.createElementNS("http://www.w3.org/1999/xhtml", "canvas"));
  canvas.width = canvas.height = SAMPLE_SIDE;
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (pen) {
    pen.fillStyle = "teal";
    pen.fillRect(0, 0, SAMPLE_SIDE, SAMPLE_SIDE);
  }
  return bytesOfBinary(atob(canvas.toDataURL(type).split(",")[1]));
}

/** One teal pixel. */
function sampleGif() {
  const screen = littleEndian(2, 1, 1) + littleEndian(1, 0x80, 0, 0);
  const palette = littleEndian(1, 0, 128, 128, 255, 255, 255);
  const frame = littleEndian(2, 0, 0, 1, 1) + littleEndian(1, 0, 2, 2, 0x44, 1, 0);
  return bytesOfBinary(`GIF89a${screen}${palette},${frame};`);
}

function samplePdf() {
  const drawing = "BT /F1 24 Tf 72 720 Td (statewalk) Tj ET";
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
    "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>",
    `<< /Length ${drawing.length} >>\nstream\n${drawing}\nendstream`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
  ];
  const size = objects.length + 1;
  let body = "%PDF-1.4\n";
  let table = `xref\n0 ${size}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${body}${table}trailer\n<< /Size ${size} /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF\n`;
}

/** One text file, stored without compression. */
function sampleZip() {
  const name = "statewalk.txt";
  const firstDayOf2020 = (40 << 9) | (1 << 5) | 1;
  const header =
    littleEndian(2, 10, 0, 0, 0, firstDayOf2020) +
    littleEndian(4, zipChecksum(SAMPLE_TEXT), SAMPLE_TEXT.length, SAMPLE_TEXT.length) +
    littleEndian(2, name.length, 0);
  const file = `PK\x03\x04${header}${name}${SAMPLE_TEXT}`;
  const directory = `PK\x01\x02${littleEndian(2, 10)}${header}${littleEndian(2, 0, 0, 0)}${littleEndian(4, 0, 0)}${name}`;
  const end = `PK\x05\x06${littleEndian(2, 0, 0, 1, 1)}${littleEndian(4, directory.length, file.length)}\0\0`;
  return bytesOfBinary(file + directory + end);
}

/** CRC-32. @param {string} binary */
function zipChecksum(binary) {
  let sum = ~0;
  for (const byte of bytesOfBinary(binary)) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return ~sum;
}

/** A quarter of a second of silence, in one channel of 8 bits. */
function sampleWav() {
  const rate = 8000;
  const sound = "\x80".repeat(rate / 4);
  const format = littleEndian(2, 1, 1) + littleEndian(4, rate, rate) + littleEndian(2, 1, 8);
  const body = `WAVEfmt ${littleEndian(4, format.length)}${format}data${littleEndian(4, sound.length)}${sound}`;
  return bytesOfBinary(`RIFF${littleEndian(4, body.length)}${body}`);
}
