"""Two prompts write a tweet for each film, and three judges score every tweet."""

import csv
import json
from pathlib import Path

from langsmith import Client
from langsmith.evaluation import evaluate
from langsmith.wrappers import wrap_openai
from openai import OpenAI

DATASET = "film plots"
WRITER = "gpt-4o-mini"
JUDGE = "gpt-4o"

PROMPTS = {
    "tweet_v1": "Write a tweet about this film.",
    "tweet_v2": (
        "Write a tweet about this film. Open with a hook, name the film, use only facts from the plot, "
        "keep the ending secret, and close with one hashtag. Stay under 280 characters."
    ),
}

CRITERIA = {
    "facts": "Everything that the tweet says about the film is in the plot.",
    "structure": "The tweet has a hook, the film's title and one hashtag, in under 280 characters.",
    "appeal": "The tweet makes a reader want to see the film, and does not give its ending away.",
}

client = Client()
# Only the writer is traced, so that an experiment's cost is what the app would cost.
writer = wrap_openai(OpenAI())
judge = OpenAI()


def ask(api, model, instruction, material, **options):
    messages = [{"role": "system", "content": instruction}, {"role": "user", "content": material}]
    return api.chat.completions.create(model=model, messages=messages, **options).choices[0].message.content


def describe(film):
    return f"Title: {film['title']}\nPlot: {film['plot']}"


def tweet_writer(prompt):
    def write_tweet(inputs):
        return {"tweet": ask(writer, WRITER, prompt, describe(inputs))}

    return write_tweet


def judge_of(key):
    instruction = (
        f"Is this true of the tweet? {CRITERIA[key]} "
        'Reply in JSON with one sentence of "reasoning", then "passes": true or false.'
    )

    def score(run, example):
        material = f"{describe(example.inputs)}\nTweet: {run.outputs['tweet']}"
        verdict = json.loads(ask(judge, JUDGE, instruction, material, response_format={"type": "json_object"}))
        # Failures are grouped by this comment.
        return {"key": key, "score": verdict["passes"], "comment": verdict["reasoning"]}

    return score


def create_dataset():
    with open(Path(__file__).with_name("plots.csv"), encoding="utf-8", newline="") as file:
        films = list(csv.DictReader(file))
    client.create_examples(
        dataset_id=client.create_dataset(DATASET).id,
        inputs=[{"title": film["title"], "plot": film["plot"]} for film in films],
        metadata=[{"genre": film["genre"]} for film in films],
    )


if not client.has_dataset(dataset_name=DATASET):
    create_dataset()

names = [
    evaluate(
        tweet_writer(prompt),
        data=DATASET,
        evaluators=[judge_of(key) for key in CRITERIA],
        experiment_prefix=version,
        metadata={"prompt_version": version, "model_version": WRITER},
        max_concurrency=4,
        client=client,
    ).experiment_name
    for version, prompt in PROMPTS.items()
]
print(*names)
