/** Writes conditions in the filter language, so that users' text stays a value. */

export const equals = (field: string, value: string | null): string =>
  `eq(${field}, ${JSON.stringify(value)})`;

export const metadataEquals = (key: string, value: string): string =>
  `and(${equals("metadata_key", key)}, ${equals("metadata_value", value)})`;

export function joinFilters(word: "and" | "or", ...filters: (string | undefined)[]): string | undefined {
  const terms = filters.filter((filter) => filter?.trim());
  return terms.length > 1 ? `${word}(${terms.join(", ")})` : terms[0];
}
