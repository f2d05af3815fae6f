const snakeNames = new Map<string, string>();

export function snakeCase(name: string): string {
  let snake = snakeNames.get(name);
  if (snake === undefined) {
    snake = name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    snakeNames.set(name, snake);
  }
  return snake;
}

/** Drivers return rows as arrays, which cross threads and sockets faster than objects. */
export function rowsToObjects<Row>(columns: string[], rows: unknown[][]): Row[] {
  const names = columns.map((column) => column.replace(/_([a-z])/g, (_, letter) => letter.toUpperCase()));
  // Copying a template keeps wide rows in the engine's fast object layout.
  const template = Object.fromEntries(names.map((name) => [name, null as unknown]));
  return rows.map((values) => {
    const row = { ...template };
    for (let index = 0; index < names.length; index++) row[names[index] as string] = values[index];
    return row as Row;
  });
}
