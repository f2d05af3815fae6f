import type { Flag } from "../db/tables.ts";

export interface Prompt {
  id: string;
  workspace: number;
  name: string;
  description: string | null;
  readme: string | null;
  /** JSON: words to find it by. A tag, by contrast, names one commit. */
  labels: string;
  isArchived: Flag;
  isLiked: Flag;
  commitCount: number;
  createdAt: number;
  modifiedAt: number;
}

export interface Commit {
  id: string;
  workspace: number;
  promptId: string;
  /** From 1. */
  number: number;
  hash: string;
  parentHash: string | null;
  description: string | null;
  author: string;
  createdAt: number;
  /** JSON: a serialized LangChain object, as it was pushed. */
  manifest: string;
}

declare module "../db/tables.ts" {
  interface Tables {
    prompts: Prompt;
    promptCommits: Commit;
    promptTags: { promptId: string; tag: string; commitId: string; workspace: number };
  }
}
