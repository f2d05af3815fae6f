import type { SchemaWords } from "../dialect.ts";

export const datasets = ({ text, serialKey }: SchemaWords): string[] => [
  `create table datasets (
    serial ${serialKey},
    workspace bigint not null,
    id ${text} not null,
    name ${text} not null,
    description ${text},
    data_type ${text} not null,
    metadata ${text} not null,
    inputs_schema ${text},
    outputs_schema ${text},
    transformations ${text},
    share_token ${text} unique,
    example_count integer not null,
    created_at bigint not null,
    modified_at bigint not null,
    unique (id, workspace),
    unique (workspace, name)
  )`,
  `create table dataset_versions (
    dataset bigint not null references datasets (serial) on delete cascade,
    as_of bigint not null,
    workspace bigint not null,
    primary key (dataset, as_of)
  )`,
  `create table dataset_tags (
    dataset bigint not null references datasets (serial) on delete cascade,
    tag ${text} not null,
    as_of bigint not null,
    workspace bigint not null,
    primary key (dataset, tag)
  )`,
  `create table examples (
    serial ${serialKey},
    workspace bigint not null,
    dataset bigint not null references datasets (serial) on delete cascade,
    id ${text} not null,
    position bigint not null,
    valid_from bigint not null,
    valid_to bigint not null,
    created_at bigint not null,
    source_run_id ${text},
    splits ${text} not null,
    attachments ${text},
    metadata ${text} not null,
    outputs ${text},
    inputs ${text} not null
  )`,
  "create unique index examples_by_id on examples (id, valid_to, workspace)",
  "create index examples_in_order on examples (dataset, position, valid_from, valid_to, splits)",
];
