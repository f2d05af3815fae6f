/** Answers are kept in the browser from the first key until the server has them. */
import { isJsonObject, type JsonObject, parseJson } from "../../lib/json.ts";
import type { Answer } from "../../review/rubric.ts";
import { readStored } from "../ui/use-stored-state.ts";

export interface Draft {
  answers: Record<string, Answer>;
  note: string;
  /** JSON. Null unless the reviewer is correcting it. */
  output: string | null;
  /** It waits to be sent. */
  isDone: boolean;
}

export const blankDraft: Draft = { answers: {}, note: "", output: null, isDone: false };

export function parseOutput(text: string): JsonObject | null {
  try {
    const value = parseJson(text);
    return isJsonObject(value) ? value : null;
  } catch {
    return null;
  }
}

/** An entry for each item, so that two tabs never overwrite each other's. */
export class Drafts {
  constructor(readonly prefix: string) {}

  read(item: string): Draft {
    return readStored(`${this.prefix}.${item}`, blankDraft);
  }

  write(item: string, draft: Draft | null): void {
    const key = `plumbline.${this.prefix}.${item}`;
    if (draft) localStorage.setItem(key, JSON.stringify(draft));
    else localStorage.removeItem(key);
  }

  unsent(): string[] {
    const start = `plumbline.${this.prefix}.`;
    const items = Object.keys(localStorage).flatMap((key) =>
      key.startsWith(start) ? key.slice(start.length) : [],
    );
    return items.filter((item) => this.read(item).isDone);
  }
}
