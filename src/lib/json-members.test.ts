import fc from "fast-check";
import { expect, test } from "vitest";
import { membersOf, splitJson } from "./json-members.ts";

test("the pieces of any array or object are the text of its members", () => {
  const check = (items, indent) => {
    const texts = items.map((item) => JSON.stringify(item, null, indent));
    expect(splitJson(` [ ${texts.join(" ,\n")}]`)).toEqual(texts);
    const members = texts.map((text, index) => [`${index}"\\:,`, text]);
    expect([...membersOf(`{${members.map(([key, text]) => `${JSON.stringify(key)} : ${text}`)}}`)]).toEqual(
      members,
    );
  };
  fc.assert(fc.property(fc.array(fc.jsonValue()), fc.nat(2), check), { seed: 7, numRuns: 300 });
});
