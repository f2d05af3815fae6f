import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { type Command, InvalidArgumentError, Option } from "commander";
import { defaultDataDirectory, keyFile } from "../lib/data-directory.ts";
import type { RunningServer } from "../server/start.ts";

export interface ServeOptions {
  port: number;
  host: string;
  data: string;
  database?: string;
  publicUrl?: string;
}

export function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 65536) return Number(text);
  throw new InvalidArgumentError("Expected a number from 0 to 65535.");
}

function parsePublicUrl(text: string): string {
  const url = URL.parse(text);
  if (url?.protocol.startsWith("http") && url.pathname === "/") return url.origin;
  throw new InvalidArgumentError(
    "Expected an address without a path, such as https://plumbline.example.com.",
  );
}

export function addServeCommand(program: Command): void {
  program
    .command("serve")
    .description("start the server")
    .option("--port <number>", "port to listen on", parsePort, 3000)
    .option("--host <address>", "address to listen on", "127.0.0.1")
    .option("--data <directory>", "where the SQLite database and keys are kept", defaultDataDirectory())
    .addOption(
      new Option("--database <url>", "a postgres:// URL, in place of SQLite").env("PLUMBLINE_DATABASE_URL"),
    )
    .option("--public-url <url>", "the address that users reach, for links", parsePublicUrl)
    .action((options: ServeOptions) => serve(options));
}

/** Serves until it is told to stop. `onReady` runs in place of the usual greeting. */
export async function serve(
  { port, host, data, database, publicUrl }: ServeOptions,
  onReady?: (server: RunningServer) => Promise<void>,
): Promise<void> {
  if (database && !/^postgres(ql)?:\/\//.test(database)) {
    throw new Error("--database takes a postgres:// URL. To choose where SQLite keeps its file, use --data.");
  }
  // Traces hold customers' conversations: no file of ours is for other users of this machine.
  process.umask(0o077);
  // Our own threads fill the cores, so spreading each small collection over more costs a tenth of ingest's CPU.
  setFlagsFromString("--no-parallel-scavenge");
  const dataDirectory = resolve(data);
  // Loaded only here, so that other commands start quickly.
  const { startServer } = await import("../server/start.ts");
  const server = await startServer({ port, host, dataDirectory, databaseUrl: database, publicUrl }).catch(
    (error) => {
      if (error.code !== "EADDRINUSE") throw error;
      throw new Error(`Port ${port} is in use. Stop what is using it, or choose another with --port.`);
    },
  );

  const stopRequested = new Promise((stop) => {
    process.on("SIGINT", stop).on("SIGTERM", stop);
  });
  try {
    const ready = onReady ? onReady(server) : greet(server, dataDirectory, database);
    await Promise.race([ready.then(() => stopRequested), stopRequested]);
  } finally {
    await server.stop();
  }
}

async function greet(
  server: RunningServer,
  dataDirectory: string,
  database: string | undefined,
): Promise<void> {
  const lines = [
    `Plumbline is ready at ${server.url}`,
    `  Data:     ${database ? "PostgreSQL" : dataDirectory}`,
  ];
  if (process.env.PLUMBLINE_API_KEY) lines.push("  API key:  PLUMBLINE_API_KEY");
  else if (existsSync(keyFile(dataDirectory))) lines.push(`  API key:  in ${keyFile(dataDirectory)}`);
  // A link in a collected log would let its readers in, so an operator who set the key gets one only at a terminal.
  if (server.signInLink && (process.stdout.isTTY || !process.env.PLUMBLINE_API_KEY)) {
    lines.push(`  Sign in:  ${server.signInLink}`);
  }
  console.log(lines.join("\n"));
}
