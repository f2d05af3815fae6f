import type { SchemaWords } from "../dialect.ts";

export const prompts = ({ text }: SchemaWords): string[] => [
  `create table prompts (
    id ${text} primary key,
    workspace bigint not null,
    name ${text} not null,
    description ${text},
    readme ${text},
    labels ${text} not null,
    is_archived smallint not null,
    is_liked smallint not null,
    commit_count integer not null,
    created_at bigint not null,
    modified_at bigint not null,
    unique (workspace, name)
  )`,
  `create table prompt_commits (
    id ${text} primary key,
    workspace bigint not null,
    prompt_id ${text} not null references prompts (id) on delete cascade,
    number integer not null,
    hash ${text} not null,
    parent_hash ${text},
    description ${text},
    author ${text} not null,
    created_at bigint not null,
    manifest ${text} not null,
    unique (prompt_id, number)
  )`,
  `create table prompt_tags (
    prompt_id ${text} not null references prompts (id) on delete cascade,
    tag ${text} not null,
    commit_id ${text} not null,
    workspace bigint not null,
    primary key (prompt_id, tag)
  )`,
];
