import type { SchemaWords } from "../dialect.ts";

export const access = ({ text, serialKey }: SchemaWords): string[] => [
  `create table counters (name ${text} primary key, value bigint not null)`,
  "insert into counters values ('serials', 1)",
  `create table server_settings (name ${text} primary key, value ${text} not null)`,
  `create table workspaces (
    serial ${serialKey},
    id ${text} not null unique,
    name ${text} not null,
    created_at bigint not null
  )`,
  `create table api_keys (
    id ${text} primary key,
    workspace bigint not null references workspaces (serial),
    hash ${text} not null unique,
    name ${text} not null,
    role ${text} not null,
    created_at bigint not null
  )`,
  `create table secrets (
    workspace bigint not null,
    name ${text} not null,
    sealed ${text} not null,
    modified_at bigint not null,
    primary key (workspace, name)
  )`,
  `create table sign_ins (
    hash ${text} primary key,
    workspace bigint not null,
    api_key_id ${text} not null references api_keys (id) on delete cascade,
    kind ${text} not null,
    expires_at bigint not null
  )`,
];
