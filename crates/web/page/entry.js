// What the driver may call. This world is the driver's own, and the page cannot see or break it.

/* global aim, finishSelecting, noteListeners, readPage, readyToSelect, readyToType */

Object.assign(globalThis, {
  __statewalk: {
    aim,
    finishSelecting,
    noteListeners,
    readPage,
    readyToSelect,
    readyToType,
  },
});
