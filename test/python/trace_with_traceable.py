import contextlib
import sys

from langsmith import Client, traceable
from langsmith.schemas import Attachment

project, photo = sys.argv[1:]
client = Client()


@traceable(run_type="tool")
def look_up():
    raise LookupError("No such order")


@traceable(reduce_fn="".join)
def write(question):
    yield from ["It ", "left."]


@traceable(client=client, project_name=project, tags=["beta"], metadata={"plan": "pro"})
def answer(question, photo: Attachment):
    with contextlib.suppress(LookupError):
        look_up()
    return {"answer": "".join(write(question))}


answer("Où?", Attachment(mime_type="image/png", data=bytes.fromhex(photo)))
client.flush()
print("{}")
