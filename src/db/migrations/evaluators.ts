import type { SchemaWords } from "../dialect.ts";

export const evaluators = ({ text }: SchemaWords): string[] => [
  `create table evaluators (
    id ${text} primary key,
    workspace bigint not null,
    name ${text} not null,
    kind ${text} not null,
    description ${text},
    metadata ${text} not null,
    version_id ${text} not null,
    prompt_id ${text},
    author ${text} not null,
    created_at bigint not null,
    modified_at bigint not null,
    deleted_at bigint
  )`,
  `create table evaluator_versions (
    id ${text} primary key,
    workspace bigint not null,
    evaluator_id ${text} not null references evaluators (id) on delete cascade,
    number integer not null,
    definition ${text} not null,
    resolved ${text} not null,
    note ${text},
    author ${text},
    created_at bigint not null,
    unique (evaluator_id, number)
  )`,
  `create table evaluator_keys (
    evaluator_id ${text} not null references evaluators (id) on delete cascade,
    key ${text} not null,
    workspace bigint not null,
    primary key (evaluator_id, key)
  )`,
];
