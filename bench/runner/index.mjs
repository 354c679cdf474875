// All that a benchmark may use of the runner.

export * from "./files.mjs";
export * from "./install.mjs";
export * from "./messages.mjs";
export * from "./options.mjs";
export * from "./plot.mjs";
export * from "./processes.mjs";
export * from "./servers.mjs";
export * from "./statistics.mjs";
export * from "./subjects.mjs";
export * from "./tables.mjs";
export * from "./trials.mjs";
export * from "./usage.mjs";
