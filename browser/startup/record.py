#!/usr/bin/env python3
"""Lists the functions that run while a browser starts and shows an ordinary page. Needs x86-64 and `nm`.

    browser/startup/record.py target/release/tabscope > browser/startup/functions.txt

It puts a breakpoint at the start of every function, and removes each when it is first reached.
"""

import ctypes
import http.server
import os
import re
import signal
import subprocess
import sys
import threading

PAGE = b"""<!doctype html><meta charset="utf-8"><title>Start</title>
<style>body { font: 16px sans-serif } nav { display: flex; gap: 8px } a { padding: 4px; background: #eee }</style>
<nav><a href="/">Home</a></nav><h1>Start</h1><p id="text"></p>
<script>
fetch("/").then((response) => (document.querySelector("#text").textContent = response.status));
requestAnimationFrame(() => setTimeout(() => console.log(document.getElementById("text").offsetHeight)));
</script>"""

TRACEME, CONT, GETREGS, SETREGS, SETOPTIONS = 0, 7, 12, 13, 0x4200
FOLLOW_THREADS_AND_CHILDREN = 0x10001E
WAIT_FOR_THREADS_TOO = 0x40000000
EVENT_EXEC, RIP, BREAKPOINT = 4, 16, b"\xcc"

ptrace = ctypes.CDLL(None).ptrace
ptrace.argtypes = [ctypes.c_long, ctypes.c_long, ctypes.c_void_p, ctypes.c_void_p]
binary = os.path.abspath(sys.argv[1])
symbols = (line.split() for line in subprocess.check_output(["nm", "--defined-only", binary], text=True).splitlines())
names = {int(address, 16): name for address, kind, name in symbols if kind in "tT"}
first_bytes, reached = {}, set()


class Server(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", len(PAGE))
        self.end_headers()
        self.wfile.write(PAGE)


def open_memory(pid):
    """Also gives the address at which the binary is loaded."""
    with open(f"/proc/{pid}/maps") as maps:
        return open(f"/proc/{pid}/mem", "r+b", buffering=0), int(maps.readline().split("-")[0], 16)


def set_breakpoints(pid):
    memory, base = open_memory(pid)
    with memory:
        for address in names.keys() - reached:
            first_bytes[address] = os.pread(memory.fileno(), 1, base + address)
            os.pwrite(memory.fileno(), BREAKPOINT, base + address)


def pass_breakpoint(pid):
    registers = (ctypes.c_ulong * 27)()
    memory, base = open_memory(pid)
    with memory:
        ptrace(GETREGS, pid, 0, registers)
        registers[RIP] -= 1
        os.pwrite(memory.fileno(), first_bytes[registers[RIP] - base], registers[RIP])
        reached.add(registers[RIP] - base)
        ptrace(SETREGS, pid, 0, registers)


def record(arguments, commands=""):
    options = {"stdin": subprocess.PIPE, "stdout": sys.stderr, "preexec_fn": lambda: ptrace(TRACEME, 0, 0, 0)}
    browser = subprocess.Popen([binary, *arguments, "--hang-timeout", "600"], text=True, **options)
    with browser.stdin:
        browser.stdin.write(commands)
    os.waitpid(browser.pid, 0)
    ptrace(SETOPTIONS, browser.pid, 0, FOLLOW_THREADS_AND_CHILDREN)
    set_breakpoints(browser.pid)
    ptrace(CONT, browser.pid, 0, 0)
    while True:
        pid, status = os.waitpid(-1, WAIT_FOR_THREADS_TOO)
        if not os.WIFSTOPPED(status):
            if pid == browser.pid:
                return
            continue
        event, cause = status >> 16, os.WSTOPSIG(status)
        try:
            if event == EVENT_EXEC:
                set_breakpoints(pid)
            elif not event and cause == signal.SIGTRAP:
                pass_breakpoint(pid)
        except (OSError, ValueError, KeyError):
            pass  # The browser has just killed this child.
        ptrace(CONT, pid, 0, 0 if cause in (signal.SIGTRAP, signal.SIGSTOP) else cause)


def lasting_part(name):
    """Without the hash or the suffix that the compiler adds, which changes with every build."""
    if name.startswith("_ZN"):
        return re.sub(r"17h[0-9a-f]{16}E.*", "", name)[:64]
    return "_R" if name.startswith("_R") else name.split(".")[0]


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Server)
threading.Thread(target=server.serve_forever, daemon=True).start()
url = f"http://127.0.0.1:{server.server_port}/"
record(["run", url])
record(["shell", "--json"], f"open {url}\nwait 1\nopen {url}\nwait 2\n")
print(*sorted({lasting_part(names[address]) for address in reached}), sep="\n")
