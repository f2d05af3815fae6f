import { invalid, messageOf } from "../../lib/errors.ts";
import { isJsonObject, readJson } from "../../lib/json.ts";
import { membersOf, splitJson } from "../../lib/json-members.ts";
import { checkNesting, type Payload } from "../../lib/payload.ts";
import { checkColumnCount, checkRowCount, listNames, type Row, type Table } from "./table.ts";

/** JSON Lines, an array of objects, an object that holds one such array, or one object. */
export function readJsonRows(text: string, saysLines: boolean): Table {
  const lines = text.split(/\r\n?|\n/);
  const filled = lines.filter((line) => line.trim() !== "");
  const isLines =
    !text.trimStart().startsWith("[") &&
    (saysLines || (filled.length > 1 && /^\s*\{.*\}\s*$/s.test(filled[0] as string)));
  const notes: string[] = [];
  const [unit, items] = isLines ? ["line", lines] : ["item", itemsOf(text, notes)];
  checkRowCount(isLines ? filled.length : items.length);

  const columns = new Set<string>();
  const rows = items.flatMap((item, index): Row | [] => {
    if (item.trim() === "") return [];
    const what = `${isLines ? "Line" : "Item"} ${index + 1}`;
    const { text, value } = parsed(item, what);
    if (!isJsonObject(value)) throw invalid(`${what} is not a JSON object, as in {"question": "…"}`);
    checkNesting(value, what);
    const cells = membersOf(text);
    for (const name of cells.keys()) columns.add(name);
    checkColumnCount(columns.size);
    return { place: `${unit} ${index + 1}`, cells };
  });
  return { columns: [...columns], rows, notes };
}

function itemsOf(source: string, notes: string[]): string[] {
  const { text, value } = parsed(source, "The file");
  if (Array.isArray(value)) return splitJson(text);
  const lists = [...membersOf(text)].filter(([, member]) => /^\[\s*\{/.test(member));
  const [only, other] = lists;
  if (!only) return [text];
  if (other) {
    const names = listNames(lists.map(([name]) => name));
    throw invalid(`The file holds several arrays: ${names}. Save the one with the examples on its own.`);
  }
  notes.push(`Read the array under "${only[0]}"`);
  return splitJson(only[1]);
}

function parsed(text: string, what: string): Payload {
  try {
    return readJson(text);
  } catch (error) {
    throw invalid(`${what} is not valid JSON: ${messageOf(error)}`);
  }
}
