import fc from "fast-check";
import { expect, test } from "vitest";
import { tokenize } from "./tokenize.ts";

test.each([
  ["Order #4521 for O'Neil_2", ["order", "4521", "for", "o", "neil", "2"]],
  ["请退款", ["请退", "退款"]],
  ["错 ＡＰＩ４２９失败", ["错", "api429", "失败"]],
  ["ｶﾞｲﾄﾞ 환불요청", ["ガイ", "イド", "환불", "불요", "요청"]],
  ["Re\u0301ponse", ["réponse"]],
  ["हिन्दी में", ["हिन्दी", "में"]],
  ["ok❤️go 𐐀x", ["ok", "go", "𐐨x"]],
  ["a\u0000b\ud83dc", ["a", "b", "c"]],
  ["", []],
])("%j", (text, tokens) => {
  expect(tokenize(text)).toEqual(tokens);
});

test("agrees with the rule written as a regular expression", () => {
  const cjk = "[\\u3040-\\u30ff\\u3400-\\u4dbf\\u4e00-\\u9fff\\uac00-\\ud7af]";
  const runs = new RegExp(`(${cjk}+)|[[\\p{L}\\p{N}]--${cjk}][[\\p{L}\\p{N}\\p{M}]--${cjk}]*`, "gv");
  const pairsOf = (run) => [...run.slice(1)].map((_, index) => run.slice(index, index + 2));
  const unit = fc.oneof(
    fc.constantFrom(..."aZ9 _退款が한\u0301"),
    fc.string({ unit: "binary", maxLength: 1 }),
  );
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 40, size: "max" }), (text) => {
      const expected = [...text.normalize("NFKC").toLowerCase().matchAll(runs)].flatMap(([run, cjkRun]) =>
        cjkRun?.length > 1 ? pairsOf(run) : [run],
      );
      expect(tokenize(text)).toEqual(expected);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
