"""The first code to run under bubblewrap: sets limits that cannot be raised again, then starts the harness."""

import os
import resource
import sys

memory_limit = int(sys.argv[1]) << 20
# Address space also holds the packages' machine code. Its limit stops shared mappings, which are not "data".
MACHINE_CODE_ALLOWANCE = 512 << 20

for kind, limit in [
    (resource.RLIMIT_DATA, memory_limit),
    (resource.RLIMIT_AS, memory_limit + MACHINE_CODE_ALLOWANCE),
    (resource.RLIMIT_NOFILE, 64),
    (resource.RLIMIT_CORE, 0),
]:
    resource.setrlimit(kind, (limit, limit))

sys.path += ["/packages", "/"]

import harness

# Leaves at once: the evaluator may have registered work for the exit.
os._exit(harness.serve(sys.argv[2]))
