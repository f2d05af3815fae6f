import { expect } from "vitest";

const pValueKeys = new Set(["p", "positionP", "holm", "adjusted"]);

/**
 * Checks every figure of `expected`, to a relative 1e-6 or an absolute 1e-9 (p-values relatively only).
 * An expected pair of numbers matches `{ low, high }`.
 */
export function expectFigures(actual, expected, path = ["result"]) {
  const where = path.join(".");
  if (typeof expected === "number") {
    const absolute = path.some((key) => pValueKeys.has(key)) ? 0 : 1e-9;
    expect(actual, where).toBeTypeOf("number");
    expect(Math.abs(actual - expected), `${where}: ${actual} for ${expected}`).toBeLessThanOrEqual(
      Math.max(absolute, 1e-6 * Math.abs(expected)),
    );
  } else if (typeof expected !== "object" || expected === null) {
    expect(actual, where).toBe(expected);
  } else {
    const comparable =
      Array.isArray(expected) && actual?.low !== undefined ? [actual.low, actual.high] : actual;
    if (Array.isArray(expected)) expect(comparable, where).toHaveLength(expected.length);
    for (const [key, value] of Object.entries(expected))
      expectFigures(comparable?.[key], value, [...path, key]);
  }
}
