import * as datasets from "./datasets/routes.tsx";
import * as experiments from "./experiments/routes.tsx";
import * as projects from "./projects/routes.tsx";
import * as traces from "./traces/routes.tsx";

/** Each feature's `routes` and `navigation`. Within a group, the sidebar keeps this order. */
export const features = [
  projects,
  traces,
  datasets,
  experiments,
  // Add a feature above this line.
];
