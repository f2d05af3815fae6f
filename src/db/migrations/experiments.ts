import type { SchemaWords } from "../dialect.ts";

export const experiments = ({ text, serialKey }: SchemaWords): string[] => [
  `create table comparisons (
    serial ${serialKey},
    workspace bigint not null,
    id ${text} not null,
    dataset bigint not null references datasets (serial) on delete cascade,
    name ${text} not null,
    description ${text},
    experiment_ids ${text} not null,
    judge ${text},
    extra ${text},
    created_at bigint not null,
    unique (id, workspace)
  )`,
  "create index comparisons_by_dataset on comparisons (dataset)",

  `create table pairs (
    comparison bigint not null references comparisons (serial) on delete cascade,
    position integer not null,
    workspace bigint not null,
    example_id ${text} not null,
    criterion ${text} not null,
    baseline ${text} not null,
    candidate ${text} not null,
    baseline_run_id ${text},
    candidate_run_id ${text},
    status ${text} not null,
    baseline_first ${text},
    candidate_first ${text},
    baseline_length integer,
    candidate_length integer,
    shapes_differ smallint not null,
    cost bigint,
    reason ${text},
    judgements ${text} not null,
    primary key (comparison, position)
  )`,

  `create table summary_evaluators (
    id ${text} primary key,
    workspace bigint not null,
    dataset bigint not null references datasets (serial) on delete cascade,
    name ${text} not null,
    definition ${text} not null,
    unique (dataset, name)
  )`,

  `create table experiment_summaries (
    project bigint primary key references projects (serial) on delete cascade,
    workspace bigint not null,
    stamp bigint not null,
    summary ${text} not null
  )`,

  `create table experiment_targets (
    project bigint primary key references projects (serial) on delete cascade,
    workspace bigint not null,
    target ${text} not null
  )`,
];
