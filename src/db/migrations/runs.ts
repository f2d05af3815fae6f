import type { SchemaWords } from "../dialect.ts";

// No index on runs starts with the workspace: SQLite would choose it over far narrower ones.
export const runs = ({ text, blob, serialKey, clustered }: SchemaWords): string[] => [
  `create table projects (
    serial ${serialKey},
    workspace bigint not null,
    id ${text} not null,
    name ${text} not null,
    description ${text},
    extra ${text} not null,
    dataset_id ${text},
    example_count integer,
    repetitions integer,
    created_at bigint not null,
    registered_at bigint not null,
    ended_at bigint,
    unique (id, workspace),
    unique (workspace, name)
  )`,
  "create index projects_by_dataset on projects (dataset_id) where dataset_id is not null",

  `create table runs (
    workspace bigint not null,
    id ${text} not null,
    trace_id ${text} not null,
    parent_id ${text},
    project bigint,
    is_root smallint not null,
    is_orphan smallint not null,
    is_judge_trace smallint not null,
    start_time bigint,
    end_time bigint,
    first_token_time bigint,
    name ${text},
    run_type ${text},
    error ${text},
    example_id ${text},
    thread_id ${text},
    user_id ${text},
    tag_set bigint,
    metadata_set bigint,
    sample integer not null,
    input_tokens bigint,
    output_tokens bigint,
    total_tokens bigint,
    cached_tokens bigint,
    reasoning_tokens bigint,
    input_cost bigint,
    output_cost bigint,
    total_cost bigint,
    unpriced_calls bigint,
    usage_from_children smallint not null,
    provider ${text},
    model ${text},
    usage ${text},
    patched_fields integer not null,
    tags ${text},
    payload ${text} not null,
    input_preview ${text},
    output_preview ${text},
    primary key (id, workspace)
  )`,
  "create index runs_by_trace on runs (trace_id)",
  "create index runs_by_time on runs (project, start_time)",
  "create index runs_roots on runs (project, start_time) where is_root = 1",
  "create index runs_orphans on runs (parent_id) where is_orphan = 1",
  "create index runs_by_example on runs (example_id) where example_id is not null",
  "create index runs_by_thread on runs (thread_id, project, start_time) where thread_id is not null and is_root = 1",
  "create index runs_by_user on runs (user_id, project, start_time) where user_id is not null and is_root = 1",
  "create index runs_by_metadata on runs (metadata_set) where metadata_set is not null",
  "create index runs_by_tags on runs (tag_set) where tag_set is not null",

  `create table blocks (
    serial ${serialKey},
    workspace bigint not null,
    trace_id ${text} not null,
    label_sets integer not null,
    content ${blob} not null
  )`,
  "create index blocks_by_trace on blocks (trace_id)",

  `create table labels (
    label_set bigint not null,
    key ${text} not null,
    value ${text} not null,
    number double precision,
    workspace bigint not null,
    primary key (label_set, key, value)
  ) ${clustered}`,
  "create index labels_by_value on labels (key, value, workspace, label_set)",

  `create table attachments (
    id ${text} primary key,
    workspace bigint not null,
    run_id ${text},
    name ${text} not null,
    content_type ${text} not null,
    size bigint not null,
    content ${blob} not null
  )`,
  "create index attachments_by_run on attachments (run_id) where run_id is not null",

  `create table rejections (
    serial ${serialKey},
    workspace bigint not null,
    project bigint,
    subject ${text} not null,
    reason ${text} not null,
    received_at bigint not null
  )`,
];
