"""Reads the shop project through both generations of the SDK's methods."""

import asyncio
import json
import sys

from langsmith import Client

client = Client()
project = str(client.read_project(project_name=sys.argv[1]).id)
since = "2026-03-01T00:00:00Z"


def ids(runs):
    return [str(run.id) for run in runs]


turns = list(client.read_thread(thread_id="t1", project_id=project))
first = str(turns[0].id)
link = client.share_run(first, session_id=project, trace_id=first)
token = link.split("/")[-2]
seen = {
    "turns": ids(turns),
    "tree": ids(client.list_runs(project_id=project, is_root=True, tree_filter='search("zeppelin")')),
    "trace": ids(client.list_runs(project_id=project, run_type="llm", trace_filter='has(tags, "vip")')),
    "stats": client.get_run_stats(project_ids=[project], is_root=True),
    "shared": ids(client.list_shared_runs(link)),
    "sharedRoot": str(client.read_shared_run(token).id),
    "wasShared": client.run_is_shared(first),
}
client.unshare_run(first, session_id=project, trace_id=first)
seen["isShared"] = client.run_is_shared(first)


async def read_second_version():
    runs = client.runs.query(project_ids=[project], min_start_time=since, is_root=True, page_size=2, selects=["STATUS"])
    seen["statuses"] = [run.status async for run in runs]
    run = await client.runs.retrieve(first, project_id=project, selects=["METADATA", "TOTAL_COST"])
    seen["run"] = [run.metadata["plan"], run.total_cost]
    threads = client.threads.query(project_id=project, min_start_time=since)
    seen["threads"] = [[thread.thread_id, thread.count] async for thread in threads]
    traces = client.traces.query(project_id=project, min_start_time=since, selects=["TOTAL_TOKENS"])
    seen["tokens"] = [trace.trace_aggregates.total_tokens async for trace in traces]


asyncio.run(read_second_version())
print(json.dumps(seen))
