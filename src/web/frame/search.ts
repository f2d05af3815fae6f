/** Every search parameter is text, so that a search for `123` or `true` is not read as another type. */
export function parseSearch(query: string): Record<string, string> {
  return Object.fromEntries(new URLSearchParams(query));
}

export function stringifySearch(search: Record<string, unknown>): string {
  const entries = Object.entries(search).filter(([, value]) => value !== undefined && value !== "");
  const query = new URLSearchParams(entries.map(([name, value]) => [name, String(value)])).toString();
  return query && `?${query}`;
}

/** A route's `validateSearch`: these optional parameters. */
export function searchParameters<Name extends string>(
  ...names: Name[]
): (search: Record<string, unknown>) => { [Key in Name]?: string } {
  return (search) =>
    Object.fromEntries(names.flatMap((name) => (search[name] ? [[name, String(search[name])]] : []))) as {
      [Key in Name]?: string;
    };
}
