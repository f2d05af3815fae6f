"""Replays GSM8K's recorded solutions as experiments, through the Python SDK."""

import asyncio
import json
import os
import sys

import requests
from langsmith import Client

path, code, *systems = sys.argv[1:]
rows = [json.loads(line) for line in open(path)]
client = Client()

dataset = client.create_dataset("python gsm8k")
client.create_examples(
    dataset_id=dataset.id,
    examples=[{"inputs": {"question": row["question"]}, "outputs": {"solution": row["ground_truth"]}} for row in rows],
)
created = asyncio.run(client.evaluators.create(name="python answer", type="code", code_evaluator={"code": code}))
requests.post(
    f"{os.environ['LANGSMITH_ENDPOINT']}/api/v1/runs/rules",
    headers={"x-api-key": os.environ["LANGSMITH_API_KEY"]},
    json={"display_name": "python", "dataset_id": str(dataset.id), "evaluator_id": created.evaluator.id, "sampling_rate": 1},
).raise_for_status()

by_question = {row["question"]: row for row in rows}


def replay(system, data):
    def target(inputs):
        return {"solution": by_question[inputs["question"]][system]["solution"]}

    return client.evaluate(target, data=data, experiment_prefix=f"python {system}").experiment_name


first = list(client.list_examples(dataset_id=dataset.id, limit=50))
names = {
    "whole": {system: replay(system, dataset.name) for system in systems},
    "first": [replay(system, first) for system in ["175b_finetuning", "6b_verification"]],
}
client.flush()
print(json.dumps(names))
