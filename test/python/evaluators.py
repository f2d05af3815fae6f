"""Pushes LangChain prompts and uses the whole evaluators client, through the Python SDK."""

import asyncio
import datetime
import json

from langchain_core.prompts import ChatPromptTemplate
from langchain_core.prompts.structured import StructuredPrompt
from langsmith import Client

client = Client()
schema = {"title": "grade", "type": "object", "properties": {"reasoning": {"type": "string"}, "correct": {"type": "boolean"}}}
messages = [("system", "Grade it."), ("human", "Python asks: {answer}")]
url = client.push_prompt("python-grader", object=StructuredPrompt(messages, schema), commit_tags=["prod"])
client.push_prompt("python-grader", object=StructuredPrompt([("human", "Changed: {answer}")], schema))
client.push_prompt("python-chat", object=ChatPromptTemplate([("human", "Hi {name}")]), description="A greeting")


async def main():
    evaluators = client.evaluators
    judge = await evaluators.create(
        name="python judge",
        type="llm",
        llm_evaluator={"prompt_repo_handle": "python-grader", "commit_hash_or_tag": "prod", "variable_mapping": {"answer": "output.answer"}},
    )
    spare = await evaluators.create(name="python spare", type="code", code_evaluator={"code": "def perform_eval(run): return 1"})
    await evaluators.update(spare.evaluator.id, name="python renamed")
    read = await evaluators.retrieve(spare.evaluator.id)
    listed = [one.name async for one in evaluators.list(name_contains="python", limit=1)]
    spend = await evaluators.spend(period_start=datetime.date.today().isoformat(), evaluator_id=judge.evaluator.id)
    await evaluators.delete(spare.evaluator.id)
    again = await evaluators.bulk_delete(evaluator_ids=[spare.evaluator.id])
    return {
        "judgeId": judge.evaluator.id,
        "read": [read.name, read.code_evaluator.code],
        "listed": listed,
        "groups": spend.groups,
        "failed": len(again.failed),
    }


print(
    json.dumps(
        {
            **asyncio.run(main()),
            "url": url,
            "prod": client.pull_prompt("python-grader:prod").format(answer="A"),
            "latest": client.pull_prompt("python-grader").format(answer="A"),
            "madeHere": client.pull_prompt("made-here").format(answer="A"),
            "commits": len(list(client.list_prompt_commits("python-grader"))),
            "found": [prompt.repo_handle for prompt in client.list_prompts(query="greeting").repos],
        }
    )
)
