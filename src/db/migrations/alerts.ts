import type { SchemaWords } from "../dialect.ts";

export const alerts = ({ text }: SchemaWords): string[] => [
  `create table alerts (
    id ${text} primary key,
    workspace bigint not null,
    project bigint references projects (serial) on delete set null,
    name ${text} not null,
    watch ${text} not null,
    destinations ${text} not null,
    is_enabled smallint not null,
    memory ${text},
    reading ${text},
    created_at bigint not null,
    modified_at bigint not null
  )`,
  `create table incidents (
    id ${text} primary key,
    workspace bigint not null,
    alert_id ${text} not null references alerts (id) on delete cascade,
    summary ${text} not null,
    path ${text} not null,
    destinations ${text} not null,
    opened_at bigint not null,
    resolved_at bigint,
    resolution ${text}
  )`,
  "create index incidents_by_alert on incidents (alert_id, opened_at)",
  "create unique index incidents_open on incidents (alert_id) where resolved_at is null",
  `create table notices (
    id ${text} primary key,
    workspace bigint not null,
    incident_id ${text} not null references incidents (id) on delete cascade,
    event ${text} not null,
    label ${text} not null,
    status ${text} not null,
    error ${text}
  )`,
  "create index notices_by_incident on notices (incident_id)",
];
