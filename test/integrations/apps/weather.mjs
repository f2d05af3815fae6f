export const [model, instructions, question] = ["gpt-4o-mini", "Be brief", "Weather in Oslo?"];
export const metadata = { thread_id: "chat-7", user_id: "customer-3" };

export const weather = async ({ city }) => `Rain in ${city}`;

/** An agent on the OpenAI SDK: one plain call that asks for the tool, then a streamed one that answers. */
export async function ask(openai, callTool, { streams = true } = {}) {
  const tools = [{ type: "function", function: { name: "weather", parameters: { type: "object" } } }];
  const messages = [
    { role: "system", content: instructions },
    { role: "user", content: question },
  ];
  const { message } = (await openai.chat.completions.create({ model, messages, tools })).choices[0];
  const [call] = message.tool_calls;
  const result = {
    role: "tool",
    tool_call_id: call.id,
    content: await callTool(JSON.parse(call.function.arguments)),
  };
  const request = { model, messages: [...messages, message, result] };
  if (!streams) return (await openai.chat.completions.create(request)).choices[0].message.content;
  const stream = await openai.chat.completions.create({
    ...request,
    stream: true,
    stream_options: { include_usage: true },
  });
  let answer = "";
  for await (const chunk of stream) answer += chunk.choices[0]?.delta.content ?? "";
  return answer;
}
