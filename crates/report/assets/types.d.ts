// The shapes that the report's scripts share. Those named "Data" are written by src/html/map.rs.

/** An index into `MapData.texts`. */
export type TextIndex = number;
export type Category = "constructor" | "transformer" | "observer";

export interface MapData {
  /** Its pictures are upright, and its routes are names of classes. */
  /** Screenshots are taller than wide. */
  portrait: boolean;
  /** Routes are class names, of which the last part is enough. */
  dotted: boolean;
  texts: string[];
  starts: number[];
  states: StateData[];
  findings: FindingData[];
}

export interface StateData {
  title: string;
  route: string;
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
  /** Its title, or its route where that tells more. */
  name: string;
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

/** What the reader has singled out on the map. */
export interface Emphasis {
  selected: MapState | null;
  hovered: MapState | null;
  /** `null` while there is no search. */
  matches: Set<MapState> | null;
}
