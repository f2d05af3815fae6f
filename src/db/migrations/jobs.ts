import type { SchemaWords } from "../dialect.ts";

export const jobs = ({ text }: SchemaWords): string[] => [
  `create table jobs (
    id ${text} primary key,
    workspace bigint not null,
    kind ${text} not null,
    payload ${text} not null,
    ready_at bigint,
    lease ${text},
    attempts integer not null,
    last_error ${text}
  )`,
  "create index jobs_ready on jobs (kind, ready_at) where ready_at is not null",
];
