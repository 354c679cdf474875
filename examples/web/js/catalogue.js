// What the shop sells, and what it costs.

/**
 * @typedef {object} Plant
 * @property {string} id
 * @property {string} name
 * @property {number} price In cents.
 * @property {string} tagline
 * @property {{ species: string, about: string, light: string, soil: string }} details
 */

/** @type {Plant[]} */
export const plants = [
  {
    id: "fern",
    name: "Boston fern",
    price: 1800,
    tagline: "Loves a steamy bathroom",
    details: {
      species: "Nephrolepis exaltata",
      about: "Soft, arching fronds that fill a shelf in one season. Keep the air damp, and it asks for little else.",
      light: "Dappled shade",
      soil: "Rich, and always moist",
    },
  },
  {
    id: "cactus",
    name: "Desert cactus",
    price: 950,
    tagline: "Thrives on neglect",
    details: {
      species: "Cereus repandus",
      about: "A slow, sculptural column for your sunniest window. It will not notice that you went on holiday.",
      light: "Full sun",
      soil: "Gritty, and quick to drain",
    },
  },
  {
    id: "pilea",
    name: "Money plant",
    price: 1400,
    tagline: "Easy to share with friends",
    details: {
      species: "Pilea peperomioides",
      about: "Round leaves on slender stems. It sends up little offshoots all summer, ready to be potted on.",
      light: "Bright, but not direct",
      soil: "Light potting mix",
    },
  },
  {
    id: "snake",
    name: "Snake plant",
    price: 2200,
    tagline: "Happy in a dark hallway",
    details: {
      species: "Dracaena trifasciata",
      about: "Upright leaves with a golden edge. It puts up with draughts, shade and forgetful owners.",
      light: "Sun or shade",
      soil: "Sandy, and on the dry side",
    },
  },
];

/** @type {Record<string, { summer: string, winter: string }>} */
export const wateringPlans = {
  fern: { summer: "Every three days", winter: "Once a week" },
  pilea: { summer: "Once a week", winter: "Every ten days" },
  snake: { summer: "Every two weeks", winter: "Once a month" },
};

const deliveryRates = new Map([
  ["collect", 0],
  ["post", 490],
]);

/**
 * Stands in for a call to a server.
 * @param {string} method
 * @returns {Promise<number>} The price in cents.
 */
export async function quoteDelivery(method) {
  const rate = deliveryRates.get(method);
  if (rate === undefined) throw new Error(`No delivery rate for "${method}"`);
  return rate;
}

/** @param {Plant} plant */
export function pictureOf(plant) {
  return `images/${plant.id}.svg`;
}

/** @param {number} cents */
export function money(cents) {
  return `€${(cents / 100).toFixed(2)}`;
}
