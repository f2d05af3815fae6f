import json

MODEL, INSTRUCTIONS, QUESTION = "gpt-4o-mini", "Be brief", "Weather in Oslo?"
THREAD, USER = "chat-7", "customer-3"


def weather(city: str) -> str:
    """Today's weather."""
    return f"Rain in {city}"


def ask(openai, call_tool):
    """An agent on the OpenAI SDK: one plain call that asks for the tool, then a streamed one that answers."""
    tools = [{"type": "function", "function": {"name": "weather", "parameters": {"type": "object"}}}]
    messages = [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": QUESTION}]
    message = openai.chat.completions.create(model=MODEL, messages=messages, tools=tools).choices[0].message
    [call] = message.tool_calls
    result = {"role": "tool", "tool_call_id": call.id, "content": call_tool(**json.loads(call.function.arguments))}
    stream = openai.chat.completions.create(
        model=MODEL,
        messages=[*messages, message.model_dump(exclude_none=True), result],
        stream=True,
        stream_options={"include_usage": True},
    )
    return "".join(choice.delta.content or "" for chunk in stream for choice in chunk.choices)
