// Runs in each document, after gremlins.js itself, and lets the horde loose once the page has loaded.

/** @type {{ gremlins: any, hordeSeed: () => Promise<number>, hordeActed: (count: number) => void }} */
const { gremlins, hordeSeed, hordeActed } = /** @type {any} */ (window);

const REPORT_EVERY_MILLISECONDS = 250;
let unreported = 0;

function report() {
  if (unreported > 0) hordeActed(unreported);
  unreported = 0;
}

/**
 * Counts a species' attacks. One that throws would otherwise end the whole horde.
 * @param {(settings: object) => () => unknown} species
 */
const counted = (species) => (/** @type {object} */ settings) => {
  const attack = species(settings);
  return async () => {
    try {
      await attack();
      unreported += 1;
    } catch {
      // The app's own errors never come here: the browser reports those of listeners.
    }
  };
};

async function unleash() {
  setInterval(report, REPORT_EVERY_MILLISECONDS);
  addEventListener("beforeunload", report);
  gremlins
    .createHorde({
      // The red marks that show an attack would catch the next ones.
      species: Object.values(gremlins.species).map((species) => counted(species({ showAction: () => {} }))),
      mogwais: [gremlins.mogwais.alert()],
      strategies: [gremlins.strategies.allTogether({ delay: 0, nb: Infinity })],
      randomizer: new gremlins.Chance(await hordeSeed()),
    })
    .unleash();
}

if (window === top) addEventListener("load", unleash);
