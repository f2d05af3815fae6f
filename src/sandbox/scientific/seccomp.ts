/** System calls that evaluator code may not make, with their numbers on x64 and on arm64. */
const denied: Record<string, [x64: number, arm64?: number]> = {
  // New processes and threads, which would multiply the memory limit.
  clone: [56, 220],
  clone3: [435, 435],
  fork: [57],
  vfork: [58],
  // Not every family of socket stays within a network namespace. asyncio needs only `socketpair`.
  socket: [41, 198],
  io_uring_setup: [425, 425],
  // Memory that the process's limits do not count.
  memfd_create: [319, 279],
  memfd_secret: [447, 447],
  shmget: [29, 194],
  semget: [64, 190],
  msgget: [68, 186],
  mq_open: [240, 180],
  // Control of bubblewrap's own process, which ends the sandbox when the server dies.
  ptrace: [101, 117],
  process_vm_writev: [311, 271],
  pidfd_getfd: [438, 438],
  // The host's keys and log, and the usual ways of attacking a kernel.
  add_key: [248, 217],
  request_key: [249, 218],
  keyctl: [250, 219],
  syslog: [103, 116],
  unshare: [272, 97],
  setns: [308, 268],
  bpf: [321, 280],
  perf_event_open: [298, 241],
  userfaultfd: [323, 282],
};

// From the kernel's linux/filter.h, linux/seccomp.h and linux/audit.h.
const [load, jumpIfEqual, jumpIfAtLeast, finish] = [0x20, 0x15, 0x35, 0x06];
const [numberOffset, architectureOffset] = [0, 4];
const [allow, notPermitted] = [0x7fff_0000, 0x0005_0001];
const [x64Architecture, arm64Architecture, firstX32Number] = [0xc000_003e, 0xc000_00b7, 0x4000_0000];

type Instruction = [operation: number, skipIfTrue: number, skipIfFalse: number, operand: number];

/** The classic BPF program for bubblewrap's `--seccomp`. On any other architecture it denies every call. */
export function seccompFilter(): Buffer {
  const isArm = process.arch === "arm64";
  const numbers = Object.values(denied).flatMap(([x64, arm64]) => (isArm ? arm64 : x64) ?? []);
  const deny: Instruction = [finish, 0, 0, notPermitted];
  const program: Instruction[] = [
    [load, 0, 0, architectureOffset],
    [jumpIfEqual, 1, 0, isArm ? arm64Architecture : x64Architecture],
    deny,
    [load, 0, 0, numberOffset],
    [jumpIfAtLeast, 0, 1, firstX32Number],
    deny,
    ...numbers.flatMap((number): Instruction[] => [[jumpIfEqual, 0, 1, number], deny]),
    [finish, 0, 0, allow],
  ];
  return Buffer.concat(program.map(encode));
}

function encode([operation, skipIfTrue, skipIfFalse, operand]: Instruction): Buffer {
  const bytes = Buffer.from([operation, 0, skipIfTrue, skipIfFalse, 0, 0, 0, 0]);
  bytes.writeUInt32LE(operand, 4);
  return bytes;
}
