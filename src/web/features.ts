import * as projects from "./projects/routes.tsx";

/** Each feature's `routes` and `navigation`. Within a group, the sidebar keeps this order. */
export const features = [
  projects,
  // Add a feature above this line.
];
