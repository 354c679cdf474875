// Places the tree of shortest paths so that wide levels and long chains both wrap, and no wires cross.
//
// A subtree is a block. Its spine, the run of children that each hold most of what is left, reads
// left to right like text. Each state of the spine is a cell, with the blocks of its other children
// in rows beneath it. Blocks nest only logarithmically deep, however long a chain is.

/** @import { Box, MapState, Size } from "./types.js" */

const COLUMN_GAP = 28;
const SPINE_GAP = 48;
const ROW_GAP = 56;
/** Room for the wire that runs down past wrapped rows. */
const TRUNK_GAP = 24;
const MIN_CARDS_IN_A_ROW = 5;
const SPINE_SHARE = 0.6;
const WANTED_ASPECT = 1.5;

/**
 * A rectangle that, once its place is known, places what is in it.
 * @typedef {Size & { head: MapState, place: (x: number, y: number) => void }} Block
 * @typedef {Size & { slots: { block: Block, x: number, y: number }[] }} Rows
 * @typedef {{ card: Size, weights: Map<MapState, number> }} Measures
 */

/**
 * Sets the box and wire of every state, and returns the box around them all.
 * @param {MapState[]} states
 * @param {Size} card
 * @returns {Box}
 */
export function layOut(states, card) {
  const roots = states.filter((state) => !state.parent);
  const measures = { card, weights: subtreeWeights(roots) };
  const blocks = roots.map((root) => subtreeBlock(root, measures));
  const { slots, width, height } = bestRows(blocks, SPINE_GAP, card);
  for (const { block, x, y } of slots) block.place(x, y);
  return { x: 0, y: 0, width, height };
}

/** @param {MapState[]} roots */
function subtreeWeights(roots) {
  const parentsFirst = [...roots];
  for (const state of parentsFirst) parentsFirst.push(...state.children);
  /** @type {Map<MapState, number>} */
  const weights = new Map();
  for (const state of parentsFirst.reverse()) {
    const below = state.children.reduce((sum, child) => sum + (weights.get(child) ?? 0), 0);
    weights.set(state, below + 1);
  }
  return weights;
}

/**
 * @param {MapState} head
 * @param {Measures} measures
 * @returns {Block}
 */
function subtreeBlock(head, measures) {
  const weigh = (/** @type {MapState} */ state) => measures.weights.get(state) ?? 0;
  const cells = [];
  for (let /** @type {MapState | undefined} */ state = head; state; ) {
    /** @type {number} */
    const enough = SPINE_SHARE * (weigh(state) - 1);
    /** @type {MapState | undefined} */
    const next = state.children.find((child) => weigh(child) >= enough);
    const others = state.children.filter((child) => child !== next);
    cells.push(cellBlock(state, others, measures));
    state = next;
  }
  const { slots, width, height } = bestRows(cells, SPINE_GAP, measures.card);
  const wraps = slots.some((slot) => slot.y > 0);
  return {
    head,
    width: width + (wraps ? TRUNK_GAP : 0),
    height,
    place(left, top) {
      slots.forEach(({ block, x, y }, index) => {
        block.place(left + x, top + y);
        const before = slots[index - 1];
        if (!before) return;
        const turn = left + before.x + before.block.width + TRUNK_GAP;
        const [from, to] = [before.block.head, block.head];
        to.wire = before.y === y ? straightWire(from, to) : returnWire(from, to, turn);
      });
    },
  };
}

/**
 * @param {MapState} head
 * @param {MapState[]} children
 * @param {Measures} measures
 * @returns {Block}
 */
function cellBlock(head, children, measures) {
  const { card } = measures;
  // Rows waste least when their blocks are equally tall.
  const blocks = children.map((child) => subtreeBlock(child, measures)).sort((a, b) => a.height - b.height);
  const rows = bestRows(blocks, COLUMN_GAP, card);
  const indent = rows.slots.some((slot) => slot.y > 0) ? TRUNK_GAP : 0;
  const width = Math.max(card.width, indent + rows.width);
  return {
    head,
    width,
    height: card.height + (blocks.length > 0 ? ROW_GAP + rows.height : 0),
    place(left, top) {
      for (const { block, x, y } of rows.slots) block.place(left + indent + x, top + card.height + ROW_GAP + y);
      const firstRow = rows.slots.filter((slot) => slot.y === 0).map((slot) => slot.block.head.x);
      const x = firstRow.length > 0 ? (firstRow[0] + firstRow[firstRow.length - 1]) / 2 : left;
      Object.assign(head, card, { x, y: top });
      for (const { block, y } of rows.slots) block.head.wire = hangingWire(head, block.head, y > 0 ? left : null);
    },
  };
}

/**
 * Tries a few widths, and keeps the rows that would be largest when fitted to a screen.
 * @param {Block[]} blocks
 * @param {number} gap
 * @param {Size} card
 */
function bestRows(blocks, gap, card) {
  const area = blocks.reduce((sum, block) => sum + (block.width + gap) * (block.height + ROW_GAP), 0);
  const least = MIN_CARDS_IN_A_ROW * (card.width + gap);
  const cost = (/** @type {Size} */ { width, height }) => width * height * Math.max(width, height * WANTED_ASPECT);
  return [0.85, 1, 1.15, 1.3, 1.5, 1.8]
    .map((stretch) => wrapRows(blocks, gap, Math.max(least, stretch * Math.sqrt(area * WANTED_ASPECT))))
    .reduce((best, rows) => (cost(rows) < cost(best) ? rows : best));
}

/**
 * @param {Block[]} blocks
 * @param {number} gap
 * @param {number} limit
 * @returns {Rows}
 */
function wrapRows(blocks, gap, limit) {
  /** @type {Rows} */
  const rows = { slots: [], width: 0, height: 0 };
  let [x, y] = [0, 0];
  for (const block of blocks) {
    if (x > 0 && x + block.width > limit) [x, y] = [0, rows.height + ROW_GAP];
    rows.slots.push({ block, x, y });
    rows.width = Math.max(rows.width, x + block.width);
    rows.height = Math.max(rows.height, y + block.height);
    x += block.width + gap;
  }
  return rows;
}

/**
 * @param {Box} from
 * @param {Box} to
 */
function straightWire(from, to) {
  const y = from.y + from.height / 2;
  return [
    { x: from.x + from.width, y },
    { x: to.x, y },
  ];
}

/**
 * From the end of one row of a spine to the start of the next.
 * @param {Box} from
 * @param {Box} to
 * @param {number} turn
 */
function returnWire(from, to, turn) {
  const y = from.y + from.height / 2;
  return [{ x: from.x + from.width, y }, { x: turn, y }, ...dropInto(to, turn)];
}

/**
 * From a state to a child beneath it, by way of the trunk if the child is past the first row.
 * @param {Box} from
 * @param {Box} to
 * @param {number | null} trunk
 */
function hangingWire(from, to, trunk) {
  const start = { x: from.x + from.width / 2, y: from.y + from.height };
  if (trunk === null) return [start, ...dropInto(to, start.x)];
  const rail = start.y + ROW_GAP / 2;
  return [start, { x: start.x, y: rail }, { x: trunk, y: rail }, ...dropInto(to, trunk)];
}

/**
 * Along the rail above a card, and down into it.
 * @param {Box} card
 * @param {number} fromX
 */
function dropInto(card, fromX) {
  const [x, rail] = [card.x + card.width / 2, card.y - ROW_GAP / 2];
  return [
    { x: fromX, y: rail },
    { x, y: rail },
    { x, y: card.y },
  ];
}
