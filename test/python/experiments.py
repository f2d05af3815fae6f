"""Runs two experiments, retries the failed row of one, and compares them pairwise."""

import json

from langsmith import Client

client = Client()
flaky = {"What is 2 plus 2?"}


def wordy(inputs):
    if inputs["question"] in flaky:
        flaky.clear()
        raise TimeoutError("The model took too long")
    return {"answer": "The answer is not known"}


def polite(outputs):
    return len(outputs["answer"]) > 5


def rows(runs):
    return {"key": "rows", "score": len(runs)}


def longer(runs):
    return {"key": "longer", "scores": {run.id: len(run.outputs["answer"]) for run in runs if not run.error}}


first = client.evaluate(lambda example: {"answer": "No"}, data="python", evaluators=[polite], summary_evaluators=[rows])
second = client.evaluate(wordy, data="python", evaluators=[polite])
client.flush()

name = second.experiment_name
failed = [run.reference_example_id for run in client.list_runs(project_name=name, is_root=True, error=True)]
client.evaluate(wordy, data=client.list_examples(example_ids=failed), evaluators=[polite], experiment=name)
client.flush()

client.evaluate((first.experiment_name, name), evaluators=[longer])
client.flush()
results = client.get_experiment_results(name=name)
answers = [run.outputs["answer"] for example in results["examples_with_runs"] for run in example.runs]
print(json.dumps({"names": [first.experiment_name, name], "failed": len(failed), "answers": answers}))
