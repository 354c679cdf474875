// The shapes that the report's scripts share. Those named "Data" are written by src/html/map.rs and untried.rs.

/** An index into `MapData.texts`. */
export type TextIndex = number;
export type Category = "constructor" | "transformer" | "observer";

export interface MapData {
  /** Screenshots are taller than wide. */
  portrait: boolean;
  routeWords: [singular: string, plural: string];
  texts: string[];
  /** With `*` for a record's id. */
  routes: string[];
  starts: number[];
  states: StateData[];
  findings: FindingData[];
}

export interface StateData {
  name: string;
  title: string;
  headings: string[];
  route: string;
  /** An index into `MapData.routes`. */
  group: number;
  picture: number | null;
  via: [state: number, label: TextIndex] | null;
  tried: TriedData[];
  untried: [reason: TextIndex, labels: TextIndex[]][];
}

export interface TriedData {
  label: TextIndex;
  category: Category;
  to: number[];
  /** The place outside the app that it led to. */
  left?: TextIndex;
  lost?: true;
  /** It had no effect at all. */
  inert?: true;
}

export interface FindingData {
  id: string;
  severity: "failure" | "warning";
  message: string;
  state: number;
}

export interface UntriedData {
  labels: string[];
  /** Of the states. */
  names: string[];
  /** In the order of the folds. */
  routes: UntriedGroup[][];
}

export interface UntriedGroup {
  heading: string;
  reason: string;
  controls: [label: number, state: number][];
}

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Box extends Point, Size {}

/** A state in the tree of shortest paths. The layout sets its box and its wire. */
export interface MapState extends StateData, Box {
  id: number;
  isStart: boolean;
  /** The label of the action that leads here, or words that stand for one. */
  arrival: string;
  parent: MapState | null;
  children: MapState[];
  /** The other states that it leads to, and that lead to it. */
  targets: Set<MapState>;
  sources: Set<MapState>;
  findings: FindingData[];
  /** The corners of the line from its parent. */
  wire: Point[];
}

/** The states of one route, or of several whose paths begin alike. */
export interface Group {
  path: string;
  states: MapState[];
  /** Empty for one route. */
  routes: Group[];
  /** Set when they are first asked for. */
  parts?: Group[];
}

/** What the reader has singled out on the map. */
export interface Emphasis {
  selected: MapState | null;
  hovered: MapState | null;
  /** `null` while there is no search. */
  matches: Set<MapState> | null;
}
