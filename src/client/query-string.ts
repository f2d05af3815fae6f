export type Query = Record<string, string | number | boolean | string[] | undefined>;

/** A list repeats its name, and what is undefined is left out. */
export const queryString = (query: Query): string =>
  String(
    new URLSearchParams(
      Object.entries(query).flatMap(([key, value]) =>
        [value ?? []].flat().map((item) => [key, String(item)]),
      ),
    ),
  );
