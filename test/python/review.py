import json
import sys

from langsmith import Client

client = Client()
first, second, third = sys.argv[1:]
rubric = [{"feedback_key": "tone", "value_descriptions": {"warm": "Kind", "cold": "Curt"}, "is_required": True}]
queue = client.create_annotation_queue(name="from python", rubric_instructions="Read it all", rubric_items=rubric)
client.update_annotation_queue(queue.id, description="Changed")
client.add_runs_to_annotation_queue(queue.id, run_ids=[first, second])
run = client.read_run(third)
client.add_runs_to_annotation_queue(queue.id, runs=[{"run_id": run.id, "session_id": run.session_id, "start_time": run.start_time}])
client.delete_run_from_annotation_queue(queue.id, run_id=second)
read = client.read_annotation_queue(queue.id)
result = {
    "read": [read.name, read.description, read.rubric_instructions, read.rubric_items],
    "found": [one.name for one in client.list_annotation_queues(name_contains="PYTHON")],
    "runs": [str(one.id) for one in client.list_runs_from_annotation_queue(queue.id, status="needs_my_review")],
    "last": str(client.get_run_from_annotation_queue(queue.id, index=1).id),
}
client.delete_annotation_queue(queue.id)
print(json.dumps({**result, "left": len(list(client.list_annotation_queues(queue_ids=[queue.id])))}))
