import { awaitAllCallbacks } from "@langchain/core/callbacks/promises";
import { tool } from "@langchain/core/tools";
import { MessagesAnnotation, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { ChatOpenAI } from "@langchain/openai";
import { z } from "zod";
import { instructions, metadata, model, question, weather } from "./weather.mjs";

const tools = [tool(weather, { name: "weather", schema: z.object({ city: z.string() }) })];
const chat = new ChatOpenAI({ model, configuration: { baseURL: process.env.OPENAI_BASE_URL } }).bindTools(
  tools,
);
const graph = new StateGraph(MessagesAnnotation)
  .addNode("model", async ({ messages }) => ({ messages: [await chat.invoke(messages)] }))
  .addNode("tools", new ToolNode(tools))
  .addEdge("__start__", "model")
  .addConditionalEdges("model", toolsCondition)
  .addEdge("tools", "model")
  .compile({ name: "agent" });

await graph.invoke(
  {
    messages: [
      ["system", instructions],
      ["user", question],
    ],
  },
  { metadata },
);
await awaitAllCallbacks();
