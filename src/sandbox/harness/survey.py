"""Run by the virtual environment's Python, outside the sandbox: prints what the sandbox must contain."""

import importlib.metadata
import json
import os
import pathlib
import platform
import re
import shutil
import subprocess
import sys
import sysconfig

python = os.path.realpath(sys.executable)
standard_library = pathlib.Path(sysconfig.get_path("stdlib")).resolve()
packages = pathlib.Path(sysconfig.get_path("platlib"))

binaries = [python, *standard_library.glob("lib-dynload/*.so"), *packages.rglob("*.so")]
listing = subprocess.run(["ldd", *binaries], capture_output=True, text=True).stdout
linked = {os.path.normpath(path) for path in re.findall(r"(?:^\t|=> )(/.*?) (?=\(0x|=>)", listing, re.MULTILINE)}

installation = {
    "bubblewrap": shutil.which("bwrap"),
    "python": python,
    "standardLibrary": str(standard_library),
    "sharedLibraries": sorted(path for path in linked if not path.startswith(str(packages))),
    "packages": str(packages.relative_to(sys.prefix)),
    "versions": {
        "python": platform.python_version(),
        **{name: importlib.metadata.version(name) for name in sys.argv[1:]},
    },
}
print(json.dumps(installation))
