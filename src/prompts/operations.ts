import { z } from "zod";
import type { Scope } from "../access/context.ts";
import { operation } from "../access/operation.ts";
import { flag } from "../db/tables.ts";
import { RequestError } from "../lib/errors.ts";
import { parseJson, rawJson } from "../lib/json.ts";
import { payloadFromValue } from "../lib/payload.ts";
import { micros, reference } from "../lib/schemas.ts";
import {
  addCommit,
  commitReference,
  getCommit,
  listCommits,
  removeTag,
  tagCommit,
  tagName,
  tagsByCommit,
} from "./commits.ts";
import { fromManifest } from "./manifest.ts";
import { variablesOf } from "./parse-template.ts";
import {
  changePrompt,
  createPrompt,
  deletePrompt,
  findPrompt,
  getPrompt,
  listPrompts,
  promptName,
} from "./prompts.ts";
import type { Commit, Prompt } from "./tables.ts";
import { promptTemplate } from "./template.ts";
import { toManifest } from "./to-manifest.ts";

const promptView = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string().nullable(),
  readme: z.string().nullable(),
  labels: z.array(z.string()),
  isArchived: z.boolean(),
  commitCount: z.number(),
  modifiedAt: micros,
});

function viewPrompt({
  id,
  name,
  description,
  readme,
  labels,
  isArchived,
  commitCount,
  modifiedAt,
}: Prompt): z.output<typeof promptView> {
  return {
    id,
    name,
    description,
    readme,
    labels: JSON.parse(labels),
    isArchived: isArchived === 1,
    commitCount,
    modifiedAt,
  };
}

const commitSummary = z.object({
  hash: z.string(),
  parentHash: z.string().nullable(),
  number: z.number(),
  description: z.string().nullable(),
  author: z.string(),
  createdAt: micros,
  tags: z.array(z.string()),
});

function summarizeCommit(commit: Commit, tags: Map<string, string[]>): z.output<typeof commitSummary> {
  const { id, hash, parentHash, number, description, author, createdAt } = commit;
  return { hash, parentHash, number, description, author, createdAt, tags: tags.get(id) ?? [] };
}

const commitDetail = commitSummary.extend({
  manifest: z.unknown(),
  template: promptTemplate.nullable(),
  variables: z.array(z.string()),
  problem: z.string().nullable().describe("Why the template is null"),
});

async function describeCommit(
  scope: Scope,
  prompt: Prompt,
  commit: Commit,
): Promise<z.output<typeof commitDetail>> {
  const stored = {
    ...summarizeCommit(commit, await tagsByCommit(scope, prompt)),
    manifest: rawJson(commit.manifest),
  };
  try {
    const template = fromManifest(parseJson(commit.manifest));
    return { ...stored, template, variables: variablesOf(template), problem: null };
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    return { ...stored, template: null, variables: [], problem: error.message };
  }
}

export const promptOperations = {
  list: operation({
    summary: "List the prompts, most recently changed first",
    permission: "read",
    input: z.object({}),
    output: z.object({ prompts: z.array(promptView) }),
    handler: async (context) => ({ prompts: (await listPrompts(context)).map(viewPrompt) }),
  }),

  get: operation({
    summary: "A prompt and a page of its commits, newest first",
    permission: "read",
    input: z.object({
      prompt: reference,
      offset: z.int().min(0).default(0),
      limit: z.int().min(1).max(1000).default(100),
    }),
    output: promptView.extend({ commits: z.array(commitSummary) }),
    async handler(context, input) {
      const prompt = await getPrompt(context, input.prompt);
      const [commits, tags] = await Promise.all([
        listCommits(context.db.read, prompt, input),
        tagsByCommit(context, prompt),
      ]);
      return { ...viewPrompt(prompt), commits: commits.map((commit) => summarizeCommit(commit, tags)) };
    },
  }),

  pull: operation({
    summary: "One commit of a prompt",
    permission: "read",
    input: z.object({ prompt: reference, version: commitReference.default("latest") }),
    output: commitDetail,
    async handler(context, input) {
      const prompt = await getPrompt(context, input.prompt);
      return describeCommit(context, prompt, await getCommit(context, prompt, input.version));
    },
  }),

  push: operation({
    summary: "Commit a new version of a prompt, making the prompt if it is new",
    permission: "write",
    input: z.object({
      prompt: promptName,
      template: promptTemplate,
      description: z.string().max(10_000).optional(),
      parent: z.string().optional().describe("The commit that was edited. Refused if another has come since"),
      tags: z.array(tagName).max(20).default([]),
    }),
    output: commitDetail,
    async handler(context, input) {
      const manifest = payloadFromValue(toManifest(input.template), "The prompt").text;
      const prompt = (await findPrompt(context, input.prompt)) ?? (await createPrompt(context, input.prompt));
      const commit = await addCommit(context, prompt, { ...input, manifest });
      for (const tag of input.tags) await tagCommit(context, commit, tag);
      return describeCommit(context, prompt, commit);
    },
  }),

  tag: operation({
    summary: "Put a tag on a commit, or move it there. Judges that follow the tag change from their next run",
    permission: "write",
    input: z.object({ prompt: reference, version: commitReference, tag: tagName }),
    output: z.object({}),
    async handler(context, { prompt, version, tag }) {
      await tagCommit(context, await getCommit(context, await getPrompt(context, prompt), version), tag);
      return {};
    },
  }),

  untag: operation({
    summary: "Remove a tag",
    permission: "write",
    input: z.object({ prompt: reference, tag: tagName }),
    output: z.object({}),
    handler: async (context, { prompt, tag }) =>
      removeTag(context, await getPrompt(context, prompt), tag).then(() => ({})),
  }),

  update: operation({
    summary: "Describe or archive a prompt",
    permission: "write",
    input: z.object({
      prompt: reference,
      description: z.string().optional(),
      isArchived: z.boolean().optional(),
    }),
    output: promptView,
    async handler(context, { prompt, description, isArchived }) {
      const changes = { description, isArchived: isArchived === undefined ? undefined : flag(isArchived) };
      return viewPrompt(await changePrompt(context, await getPrompt(context, prompt), changes));
    },
  }),

  delete: operation({
    summary: "Delete a prompt with all its commits",
    permission: "write",
    input: z.object({ prompt: reference }),
    output: z.object({}),
    handler: async (context, { prompt }) =>
      deletePrompt(context, await getPrompt(context, prompt)).then(() => ({})),
  }),
};
