import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { builtFile } from "../../lib/built-file.ts";
import type { Command, Runtime } from "../types.ts";
import { environmentDirectory, type Installation, readInstallation } from "./installation.ts";
import { seccompFilter } from "./seccomp.ts";

/** CPython with the scientific packages. There is no way to run it but under bubblewrap. */
export function scientificRuntime(cacheDirectory: string, memoryLimitMb: number): Runtime {
  return {
    async command() {
      const installation = await readInstallation(cacheDirectory);
      if (installation) return bubblewrapCommand(cacheDirectory, installation, memoryLimitMb);
      throw new Error(
        "numpy, pandas, scipy, scikit-learn and jsonschema are not installed. Run `plumbline sandbox install` on the server.",
      );
    },
    versions: async () => (await readInstallation(cacheDirectory))?.versions ?? {},
  };
}

/** A read-only world that holds Python, the libraries it links to, the packages and the harness. */
export function bubblewrapCommand(
  cacheDirectory: string,
  installation: Installation,
  memoryLimitMb: number,
): Command {
  const { python, standardLibrary, sharedLibraries } = installation;
  const hostPackages = join(standardLibrary, "site-packages");
  return {
    file: installation.bubblewrap,
    args: [
      ...["--unshare-all", "--unshare-user", "--uid", "65534", "--gid", "65534", "--hostname", "sandbox"],
      ...["--cap-drop", "ALL", "--die-with-parent", "--new-session", "--seccomp", "3"],
      ...[python, standardLibrary, ...sharedLibraries].flatMap((path) => ["--ro-bind", path, path]),
      ...(existsSync(hostPackages) ? ["--tmpfs", hostPackages, "--remount-ro", hostPackages] : []),
      ...["--ro-bind", join(environmentDirectory(cacheDirectory), installation.packages), "/packages"],
      ...["harness.py", "cpython.py"].flatMap((name) => [
        "--ro-bind",
        builtFile(`sandbox/${name}`),
        `/${name}`,
      ]),
      ...["--remount-ro", "/", "--chdir", "/"],
      ...[python, "-I", "-S", "-B", "-X", "utf8", "/cpython.py", String(memoryLimitMb)],
    ],
    environment: {
      LD_LIBRARY_PATH: [...new Set(sharedLibraries.map((path) => dirname(path)))].join(":"),
      // Threads and processes are denied, so the packages must not try to start any.
      OPENBLAS_NUM_THREADS: "1",
      OMP_NUM_THREADS: "1",
      JOBLIB_MULTIPROCESSING: "0",
    },
    extraInput: seccompFilter(),
  };
}
