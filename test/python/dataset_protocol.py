"""Drives datasets through the Python SDK, and prints the names of those that it leaves."""

import io
import json

from langsmith import Client
from langsmith.utils import LangSmithError

client = Client()


def refusal(call):
    try:
        call()
    except LangSmithError as error:
        return str(error)
    raise AssertionError("The call was accepted")


dataset = client.create_dataset("python", inputs_schema={"required": ["n"]}, metadata={"team": "tax"})
assert [one.id for one in client.list_datasets(metadata={"team": "tax"})] == [dataset.id]


def numbers(**options):
    return [example.inputs["n"] for example in client.list_examples(dataset_id=dataset.id, **options)]


photo = bytes(range(256))
ids = client.create_examples(
    dataset_id=dataset.id,
    examples=[
        {"inputs": {"n": 0}, "outputs": {"a": "x"}, "split": "train", "attachments": {"photo": ("image/png", photo)}},
        {"inputs": {"n": 1}, "metadata": {"topic": "tax"}},
        {"inputs": {"n": 2**53 + 1}},
    ],
)["example_ids"]
first = client.read_dataset_version(dataset_id=dataset.id, tag="latest").as_of
client.update_dataset_tag(dataset_id=dataset.id, as_of=first, tag="git:commit:abc")
assert "must have required property" in refusal(lambda: client.create_example(inputs={"m": 1}, dataset_id=dataset.id))
assert numbers(splits=["train"]) == [0]
assert numbers(metadata={"topic": "tax"}) == [1]

client.update_example(ids[0], inputs={"n": 10}, attachments_operations={"rename": {"photo": "picture"}})
assert client.read_example(ids[0]).attachments["picture"]["reader"].read() == photo
assert client.read_example(ids[0], as_of=first).attachments["photo"]["reader"].read() == photo
client.delete_examples([ids[1]])
assert numbers() == [10, 2**53 + 1]
assert numbers(as_of=first) == numbers(as_of="git:commit:abc") == [0, 1, 2**53 + 1]
diff = client.diff_dataset_versions(dataset.id, from_version="git:commit:abc", to_version="latest")
assert [[str(one) for one in part] for part in (diff.examples_modified, diff.examples_removed)] == [[ids[0]], [ids[1]]]
assert [version.tags for version in client.list_dataset_versions(dataset_id=dataset.id)] == [
    ["latest"],
    [],
    ["git:commit:abc"],
]

client.update_dataset_splits(dataset_id=dataset.id, split_name="hard", example_ids=[ids[2]])
assert sorted(client.list_dataset_splits(dataset_id=dataset.id)) == ["base", "hard", "train"]
assert client.read_dataset_openai_finetuning(dataset.id) == [
    {"messages": [{"role": "user", "content": "10"}, {"role": "assistant", "content": "x"}]}
]

uploaded = client.upload_csv(("cases.csv", io.BytesIO(b"q;a\nhi;007\n")), ["q"], ["a"], name="uploaded")
assert [(one.inputs, one.outputs) for one in client.list_examples(dataset_id=uploaded.id)] == [
    ({"q": "hi"}, {"a": "007"})
]

token = client.share_dataset(dataset.id)["share_token"]
assert client.read_dataset_shared_schema(dataset.id)["share_token"] == token
assert client.read_shared_dataset(token).name == "python"
cloned = client.clone_public_dataset(str(token), dataset_name="cloned")
assert [example.inputs["n"] for example in client.list_examples(dataset_id=cloned.id)] == numbers()
client.unshare_dataset(dataset.id)
assert "not found" in refusal(lambda: client.read_shared_dataset(token))

client.delete_dataset(dataset_id=dataset.id)
print(json.dumps({"left": sorted(one.name for one in client.list_datasets())}))
