"""Runs a command in a real terminal. For each [text, keys], it waits for the text and then types the keys."""

import fcntl
import json
import os
import pty
import struct
import sys
import termios
import time

steps, *command = sys.argv[1:]
child, terminal = pty.fork()
if child == 0:
    os.execv(command[0], command)
fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", 50, 160, 0, 0))

screen = b""


def read_more():
    global screen
    try:
        piece = os.read(terminal, 65536)
    except OSError:
        return False
    screen += piece
    return bool(piece)


for text, keys in json.loads(steps):
    start = len(screen)
    while text.encode() not in screen[start:]:
        if not read_more():
            sys.exit(f"It ended before showing {text!r}:\n{screen.decode()}")
    for key in keys:
        time.sleep(0.05)
        os.write(terminal, key.encode())
while read_more():
    pass
print(json.dumps({"screen": screen.decode(), "code": os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])}))
