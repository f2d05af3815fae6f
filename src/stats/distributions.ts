import binomialCdf from "@stdlib/stats-base-dists-binomial-cdf";
import normalQuantile from "@stdlib/stats-base-dists-normal-quantile";
import tCdf from "@stdlib/stats-base-dists-t-cdf";
import tQuantile from "@stdlib/stats-base-dists-t-quantile";

export { binomialCdf, normalQuantile, tQuantile };

export function tTwoSidedP(t: number, degreesOfFreedom: number): number {
  // The lower tail keeps its digits, where one minus the upper would round to 0.
  return 2 * tCdf(-Math.abs(t), degreesOfFreedom);
}

/** The exact two-sided test that two counts come from a fair coin. On changed pairs it is McNemar's (1947). */
export function signTestP(heads: number, tails: number): number {
  return Math.min(1, 2 * binomialCdf(Math.min(heads, tails), heads + tails, 0.5));
}
