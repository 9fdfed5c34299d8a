// What the server sends and takes. Charts, Diagram, RunView and StudioForm write these shapes.

export interface Marks {
  mark: "points" | "dots" | "line" | "faint" | "band";
  name: string;
  colour: number;
  x: (number | null)[];
  y: (number | null)[];
}

/** The predicted class and its probability on a square grid, row by row from the bottom. */
export interface Surface {
  x: Range;
  y: Range;
  size: number;
  classes: number[];
  percent: number[];
}

export type Range = [number, number];

export interface Plot {
  kind: "plot";
  title: string;
  x: string;
  y: string;
  log?: boolean;
  layers: Marks[];
  surface?: Surface;
}

export type View =
  | Plot
  | { kind: "table"; title: string; rows: string[][] }
  | { kind: "matrix"; title: string; labels: string[]; counts: number[][] };

export interface Layer {
  function: string;
  units: number;
  /** Whether the weights are a heat map's cells, in place of one for each edge. */
  wide: boolean;
  weights: number[][];
  thresholds: number[];
  /** The units that are saturated or dead. */
  flat: number[];
}

export interface Network {
  inputs: number;
  names: string[];
  layers: Layer[];
}

export interface Step {
  phase: string;
  epoch: number;
  inputs: number[];
  targets: number[];
  outputs: number[][];
  gaps: number[][];
  lines: { phase: string; subject: string; text: string }[];
}

export interface Conditions {
  epoch: number;
  loss: number;
  pace: number;
}

export interface Run {
  mode: "loading" | "paused" | "running" | "epoch" | "example" | "finished" | "failed" | "invalid";
  message: string;
  epoch?: number;
  loss?: number | null;
  network?: Network;
  step?: Step;
  notes?: string[];
  views: View[];
  conditions: Conditions;
}

export interface Plugin {
  name: string;
  description: string;
  options: { name: string; help: string; accepts: string; default: string }[];
}

export type Plugins = Record<"dataset" | "activation" | "loss" | "trainer", Plugin[]>;

export type Keys = Record<string, unknown>;

export interface Form {
  yaml: string;
  fault: string;
  keys: Keys;
  columns: string[];
  targets: string[];
  curve?: Plot;
}

export type Command =
  { yaml: string } | { change: Keys } | { conditions: Conditions } | { action: string };

export interface Report {
  title: string;
  summary: string;
  network: Network;
  views: View[];
  pipeline: string;
}
