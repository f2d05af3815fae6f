import { homedir } from "node:os";
import { join } from "node:path";

/** The same wherever a command is run, so that the CLI finds the local server's key. */
export const defaultDataDirectory = (): string => process.env.PLUMBLINE_DATA ?? join(homedir(), ".plumbline");

export const keyFile = (dataDirectory: string): string => join(dataDirectory, "api-key");
