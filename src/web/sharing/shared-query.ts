import { send } from "../../client/client.ts";
import { parseJson } from "../../lib/json.ts";
import { connection } from "../frame/api.ts";

/** What a public page reads takes a token in place of a sign-in, and so is no operation. */
export async function readShared<Data>(path: string[], query = ""): Promise<Data> {
  const response = await send(connection, `/public/${path.map(encodeURIComponent).join("/")}${query}`);
  return parseJson(await response.text()) as Data;
}

export function sharedQuery<Data>(...path: string[]): { queryKey: string[]; queryFn: () => Promise<Data> } {
  return { queryKey: ["public", ...path], queryFn: () => readShared<Data>(path) };
}
