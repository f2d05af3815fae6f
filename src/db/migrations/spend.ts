import type { SchemaWords } from "../dialect.ts";

export const spend = ({ text }: SchemaWords): string[] => [
  `create table spend_settings (
    workspace bigint primary key,
    weekly_cap bigint,
    prices ${text} not null
  )`,
  `create table spend (
    account ${text} not null,
    day bigint not null,
    evaluator_id ${text} not null,
    source_id ${text} not null,
    model ${text} not null,
    workspace bigint not null,
    calls bigint not null,
    subjects bigint not null,
    unmetered_calls bigint not null,
    input_tokens bigint not null,
    output_tokens bigint not null,
    cost bigint not null,
    assumed_cost bigint not null,
    primary key (account, day, evaluator_id, source_id, model, workspace)
  )`,
  "create index spend_by_day on spend (day)",
  `create table reservations (
    id ${text} primary key,
    workspace bigint not null,
    account ${text} not null,
    day bigint not null,
    amount bigint not null,
    expires_at bigint not null
  )`,
];
