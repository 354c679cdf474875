// Draws a grid of line charts as SVG.

const [WIDTH, HEIGHT] = [420, 220];
const MARGIN = { left: 48, right: 16, top: 28, bottom: 34 };
const [LEGEND_HEIGHT, NAME_WIDTH] = [30, 140];
// Okabe and Ito's colours, which most colour-blind readers can tell apart.
const COLOURS = ["#000000", "#e69f00", "#56b4e9", "#009e73", "#d55e00"];

/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {string} unit Of the horizontal axis.
 * @property {string} suffix Of the numbers on the vertical axis.
 * @property {[x: number, y: number][][]} lines One for each name of the legend. It may be empty.
 */

/**
 * Round values from at most `least` to at least `most`.
 * @param {number} least
 * @param {number} most
 */
function ticks(least, most) {
  const steps = [0.5, ...[1, 10, 100, 1000].flatMap((power) => [power, 2 * power, 5 * power])];
  const step = steps.find((each) => (most - least) / each <= 6) ?? 10000;
  const first = Math.floor(least / step);
  return Array.from({ length: Math.max(Math.ceil(most / step) - first, 1) + 1 }, (_, place) => (first + place) * step);
}

/** @param {Chart} chart */
function draw({ title, unit, suffix, lines }) {
  const points = lines.flat();
  const across = ticks(0, Math.max(...points.map(([x]) => x)));
  const up = ticks(Math.min(...points.map(([, y]) => y)), Math.max(...points.map(([, y]) => y)));
  /** @param {number[]} scale @param {number} value */
  const share = (scale, value) => (value - scale[0]) / (scale[scale.length - 1] - scale[0]);
  const x = (/** @type {number} */ value) => Math.round(MARGIN.left + share(across, value) * (WIDTH - MARGIN.left - MARGIN.right));
  const y = (/** @type {number} */ value) => (HEIGHT - MARGIN.bottom - share(up, value) * (HEIGHT - MARGIN.top - MARGIN.bottom)).toFixed(1);
  return [
    `<text x="${MARGIN.left}" y="18" font-weight="bold">${title}</text>`,
    `<text x="${WIDTH / 2}" y="${HEIGHT - 3}" text-anchor="middle">${unit}</text>`,
    ...across.map((tick) => `<text x="${x(tick)}" y="${HEIGHT - 18}" text-anchor="middle">${tick}</text>`),
    ...up.map((tick) => `<path d="M${MARGIN.left} ${y(tick)}H${WIDTH - MARGIN.right}" stroke="#ddd"/>`),
    ...up.map((tick) => `<text x="${MARGIN.left - 6}" y="${y(tick)}" dy="4" text-anchor="end">${tick}${suffix}</text>`),
    ...lines.map((line, place) => {
      const corners = line.map(([along, value]) => `${x(along)},${y(value)}`).join(" ");
      return `<polyline points="${corners}" fill="none" stroke="${COLOURS[place]}" stroke-width="2"/>`;
    }),
  ].join("\n");
}

/**
 * @param {string[]} names
 * @param {Chart[][]} rows
 */
export function plot(names, rows) {
  const width = Math.max(WIDTH * rows[0].length, MARGIN.left + NAME_WIDTH * names.length);
  const height = LEGEND_HEIGHT + HEIGHT * rows.length;
  const legend = names.map((name, place) => {
    const left = MARGIN.left + place * NAME_WIDTH;
    return `<path d="M${left} 16h24" stroke="${COLOURS[place]}" stroke-width="3"/><text x="${left + 30}" y="20">${name}</text>`;
  });
  const charts = rows.flatMap((row, down) =>
    row.map((chart, across) => `<g transform="translate(${across * WIDTH} ${LEGEND_HEIGHT + down * HEIGHT})">\n${draw(chart)}\n</g>`),
  );
  const opening = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="12">`;
  return [opening, `<rect width="100%" height="100%" fill="white"/>`, ...legend, ...charts, "</svg>\n"].join("\n");
}
