import { asObject, parseJson } from "../../lib/json.ts";
import { limits } from "../../lib/limits.ts";

/** Spreads JSON objects over one column for each key. Show it every object first, then ask for their cells. */
export class Spread {
  private readonly keys = new Set<string>();

  constructor(private readonly prefix: string) {}

  /** Objects whose keys are data, such as ids, stay whole in one column. */
  private get isWhole(): boolean {
    return this.keys.size > limits.importColumns;
  }

  note(text: string | null | undefined): void {
    if (text && !this.isWhole) for (const key of Object.keys(asObject(JSON.parse(text)))) this.keys.add(key);
  }

  names(): string[] {
    return this.isWhole ? [this.prefix] : Array.from(this.keys, (key) => `${this.prefix}_${key}`);
  }

  cells(text: string | null | undefined): unknown[] {
    if (this.isWhole) return [text];
    const values = new Map(Object.entries(asObject(text && parseJson(text))));
    return Array.from(this.keys, (key) => values.get(key));
  }
}
