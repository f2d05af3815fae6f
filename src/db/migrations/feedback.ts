import type { SchemaWords } from "../dialect.ts";

export const feedback = ({ text }: SchemaWords): string[] => [
  `create table feedback (
    workspace bigint not null,
    id ${text} not null,
    run_id ${text},
    trace_id ${text},
    project_id ${text},
    key ${text} not null,
    score double precision,
    source ${text} not null,
    source_id ${text},
    source_name ${text},
    is_error smallint not null,
    comparison_id ${text},
    evaluator_version_id ${text},
    rule_id ${text},
    evaluator_run_id ${text},
    created_at bigint not null,
    modified_at bigint not null,
    value ${text},
    comment ${text},
    correction ${text},
    details ${text},
    primary key (id, workspace)
  )`,
  "create index feedback_by_run on feedback (run_id, key) where run_id is not null",
  "create index feedback_by_project on feedback (project_id) where run_id is null",
];
