/** The least that ingest needs: decode a request, and insert its spans into one table, durably. GET counts them. */
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import pg from "pg";
import { decodeProtobuf } from "../../src/ingest/otlp/protobuf.ts";
import { readMultipart } from "../../src/lib/multipart.ts";

type Span = [id: string, name: string, content: string];

interface Table {
  insert(spans: Span[]): Promise<unknown>;
  count(): Promise<unknown>;
}

const schema = "create table spans (id text primary key, name text, content text)";
const counting = "select count(*) as count from spans where id not like 'patch.%'";

function sqliteTable(directory: string): Table {
  const database = new DatabaseSync(join(directory, "floor.db"));
  database.exec(
    `pragma page_size = 8192; pragma journal_mode = wal; pragma synchronous = full; pragma wal_autocheckpoint = 4000; ${schema}`,
  );
  const insert = database.prepare("insert into spans values (?, ?, ?)");
  return {
    async insert(spans) {
      database.exec("begin");
      for (const span of spans) insert.run(...span);
      database.exec("commit");
    },
    count: async () => database.prepare(counting).get().count,
  };
}

async function postgresTable(connectionString: string): Promise<Table> {
  const pool = new pg.Pool({ connectionString });
  await pool.query(schema);
  return {
    insert: (spans) =>
      pool.query(
        "insert into spans select * from unnest($1::text[], $2::text[], $3::text[])",
        [0, 1, 2].map((column) => spans.map((span) => span[column])),
      ),
    count: async () => (await pool.query(counting)).rows[0].count,
  };
}

function fromMultipart(body: Buffer, contentType: string): Span[] {
  const spans: Span[] = [];
  for (const { name, bytes } of readMultipart(body, contentType)) {
    const text = bytes.toString();
    const value = JSON.parse(text);
    if (name.split(".").length === 2) spans.push([name, value.name, text]);
    else (spans.at(-1) as Span)[2] += text;
  }
  return spans;
}

interface Traces {
  resourceSpans: {
    scopeSpans: {
      spans: {
        traceId: Buffer;
        spanId: Buffer;
        name: string;
        attributes: { key: string; value: { stringValue: string; intValue: unknown } }[];
      }[];
    }[];
  }[];
}

const fromOtlp = (body: Buffer): Span[] =>
  (decodeProtobuf("Traces", body) as Traces).resourceSpans
    .flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans))
    .map(({ traceId, spanId, name, attributes }) => [
      traceId.toString("hex") + spanId.toString("hex"),
      name,
      JSON.stringify(attributes.map(({ key, value }) => [key, value.stringValue || Number(value.intValue)])),
    ]);

const [directory = "", databaseUrl] = process.argv.slice(2);
const table = databaseUrl ? await postgresTable(databaseUrl) : sqliteTable(directory);

const server = createServer((request, response) => {
  const chunks: Buffer[] = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", async () => {
    if (request.method === "GET") return response.end(String(await table.count()));
    const [body, contentType = ""] = [Buffer.concat(chunks), request.headers["content-type"]];
    await table.insert(
      contentType.startsWith("multipart") ? fromMultipart(body, contentType) : fromOtlp(body),
    );
    response.end();
  });
}).listen(0, "127.0.0.1", () => process.send?.((server.address() as AddressInfo).port));
