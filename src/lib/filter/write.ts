/** Writes conditions in the filter language, so that users' text stays a value. */

export const equals = (field: string, value: string | null): string =>
  `eq(${field}, ${JSON.stringify(value)})`;

export const metadataEquals = (key: string, value: string): string =>
  `and(${equals("metadata_key", key)}, ${equals("metadata_value", value)})`;
