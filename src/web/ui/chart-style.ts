export const axis = { tickLine: false, axisLine: false, tick: { fill: "var(--text-muted)", fontSize: 11 } };

/** The shaded interval around a line. */
export const intervalBand = { stroke: "none", fillOpacity: 0.13, activeDot: false, isAnimationActive: false };
