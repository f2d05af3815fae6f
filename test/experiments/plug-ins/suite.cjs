const assert = require("node:assert");

/** The same suite for Vitest and Jest. The last sum is wrong on purpose. */
module.exports = (ls, name) =>
  ls.describe(name, () => {
    const cases = [2, 4, 7].map((sum, index) => ({ inputs: { a: index + 1 }, referenceOutputs: { sum } }));
    ls.test.each(cases)("doubles", ({ inputs, referenceOutputs }) => {
      const sum = 2 * inputs.a;
      ls.logOutputs({ sum });
      ls.logFeedback({ key: "even", score: referenceOutputs.sum % 2 === 0 });
      assert.equal(sum, referenceOutputs.sum);
    });
  });
