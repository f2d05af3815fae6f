import type { SchemaWords } from "../dialect.ts";

export const review = ({ text }: SchemaWords): string[] => [
  `create table review_queues (
    id ${text} primary key,
    workspace bigint not null,
    name ${text} not null,
    description ${text},
    instructions ${text},
    rubric ${text} not null,
    reviewers_per_item integer not null,
    reservation_seconds integer not null,
    dataset_id ${text},
    created_at bigint not null,
    modified_at bigint not null,
    unique (name, workspace)
  )`,
  `create table review_items (
    id ${text} primary key,
    workspace bigint not null,
    queue_id ${text} not null references review_queues (id) on delete cascade,
    kind ${text} not null,
    subject ${text} not null,
    project bigint not null references projects (serial) on delete cascade,
    run_id ${text} not null,
    other_run_id ${text},
    added_at bigint not null,
    completed_at bigint,
    unique (queue_id, subject)
  )`,
  "create index review_items_in_order on review_items (queue_id, completed_at, id)",
  "create index review_items_by_project on review_items (project)",
  "create index review_items_by_run on review_items (run_id)",
  "create index review_items_by_other_run on review_items (other_run_id)",
  `create table reviews (
    item_id ${text} not null references review_items (id) on delete cascade,
    reviewer_id ${text} not null,
    workspace bigint not null,
    queue_id ${text} not null,
    reviewer_name ${text} not null,
    taken_at bigint not null,
    held_until bigint not null,
    is_skipped smallint not null,
    submitted_at bigint,
    answers ${text},
    note ${text},
    corrected_output ${text},
    primary key (item_id, reviewer_id)
  )`,
  "create index reviews_by_queue on reviews (queue_id, reviewer_id, submitted_at)",
  `create table review_samples (
    id ${text} primary key,
    workspace bigint not null,
    queue_id ${text} not null,
    project bigint not null references projects (serial) on delete cascade,
    criteria ${text} not null,
    population integer not null,
    seed bigint not null,
    author ${text} not null,
    drawn_at bigint not null,
    run_ids ${text} not null
  )`,
  `create table few_shot_runs (
    evaluator_id ${text} not null references evaluators (id) on delete cascade,
    run_id ${text} not null,
    workspace bigint not null,
    primary key (evaluator_id, run_id)
  )`,
  "create index feedback_by_people on feedback (key) where source = 'human'",
];
