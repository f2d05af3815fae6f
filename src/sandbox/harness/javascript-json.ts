/** JSON for evaluators, which get a BigInt for an integer that a double cannot hold. */

// Deno has access to JSON's source text, which Node 20 and so our type library lack.
const json = JSON as unknown as {
  parse(
    text: string,
    reviver?: (key: string, value: unknown, context: { source: string }) => unknown,
  ): unknown;
  rawJSON(text: string): unknown;
};

export function parseWithBigInts(text: string): unknown {
  if (!/[:,[\s-]\d{16}/.test(text)) return json.parse(text);
  return json.parse(text, (_, value, { source }) =>
    typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(source)
      ? BigInt(source)
      : value,
  );
}

export function stringifyWithBigInts(reply: unknown): string {
  return JSON.stringify(reply, (_, value) => {
    if (typeof value === "bigint") return json.rawJSON(String(value));
    if (value instanceof Map) return Object.fromEntries(value);
    return value instanceof Set ? [...value] : value;
  });
}
