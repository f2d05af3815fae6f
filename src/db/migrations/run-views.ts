import type { SchemaWords } from "../dialect.ts";

export const runViews = ({ text }: SchemaWords): string[] => [
  `create table saved_items (
    id ${text} primary key,
    workspace bigint not null,
    project bigint not null references projects (serial) on delete cascade,
    kind ${text} not null,
    name ${text} not null,
    definition ${text} not null,
    created_at bigint not null,
    unique (project, kind, name)
  )`,

  `create table run_shares (
    token ${text} primary key,
    workspace bigint not null,
    run_id ${text} not null,
    unique (run_id, workspace)
  )`,
];
