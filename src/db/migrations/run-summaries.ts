import type { SchemaWords } from "../dialect.ts";

export const runSummaries = ({ text, blob, serialKey }: SchemaWords): string[] => [
  `create table run_hours (
    project bigint not null,
    start bigint not null,
    workspace bigint not null,
    cell ${text} not null,
    primary key (project, start)
  )`,

  `create table word_segments (
    serial ${serialKey},
    workspace bigint not null,
    size integer not null
  )`,
  `create table word_postings (
    segment bigint not null references word_segments (serial) on delete cascade,
    bucket integer not null,
    workspace bigint not null,
    content ${blob} not null,
    primary key (segment, bucket)
  )`,
  "create index word_postings_by_bucket on word_postings (bucket, workspace)",
  `create table word_traces (
    serial ${serialKey},
    workspace bigint not null,
    trace_id ${text} not null
  )`,
  "create index word_traces_by_trace on word_traces (trace_id)",
];
