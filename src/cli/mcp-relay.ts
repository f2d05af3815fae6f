import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { ErrorCode, type JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { type Connection, send } from "../client/client.ts";
import { messageOf } from "../lib/errors.ts";

/** Passes each message to the server's own MCP endpoint, so the tools and their permissions exist once. */
export async function relayMcp(connection: Connection): Promise<void> {
  const agent = new StdioServerTransport();
  agent.onmessage = async (message) => {
    if (!("id" in message && "method" in message)) return;
    const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
    const reply = await send(connection, "/mcp", {
      method: "POST",
      headers,
      body: JSON.stringify(message),
    }).then(
      (response) => response.json() as Promise<JSONRPCMessage>,
      (error): JSONRPCMessage => ({
        jsonrpc: "2.0",
        id: message.id,
        error: {
          code: ErrorCode.InternalError,
          message: `Infrastructure error, not an evaluator's: ${messageOf(error)}`,
        },
      }),
    );
    await agent.send(reply);
  };
  await agent.start();
}
