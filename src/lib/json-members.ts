/** The text of each item of a valid JSON array, or of each key and value of an object, exactly as written. */
export function splitJson(text: string): string[] {
  const pieces: string[] = [];
  let [depth, start, inString] = [0, 0, false];
  for (const { 0: symbol, index } of text.matchAll(/\\.|["{}[\],:]/g)) {
    if (symbol === '"') inString = !inString;
    if (inString || symbol === '"') continue;
    const opens = symbol === "{" || symbol === "[";
    if (depth === 1 && !opens) pieces.push(text.slice(start, index).trim());
    if (depth === (opens ? 0 : 1)) start = index + 1;
    if (opens) depth++;
    else if (symbol === "}" || symbol === "]") depth--;
  }
  return pieces.filter((piece) => piece !== "");
}

export function membersOf(objectText: string): Map<string, string> {
  const pieces = splitJson(objectText);
  return new Map(
    Array.from({ length: pieces.length / 2 }, (_, index) => [
      JSON.parse(pieces[index * 2] as string),
      pieces[index * 2 + 1] as string,
    ]),
  );
}
