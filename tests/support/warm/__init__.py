"""Starting commands and their workers as forks of a process that has done their imports.

Imports are most of what a short command costs. A fork is a real process with its own arguments,
environment, directory, descriptors, signals and exit status. It is not its starter's child, though,
and it says nothing about imports: tests of either start cold. `pytest --cold` starts all that way.

A command in a shell script starts cold, as a user's does, and only its workers are forks.
"""

import inspect
import os
import socket
import subprocess
import sys
from functools import partial
from itertools import chain, cycle
from multiprocessing import Pipe
from pathlib import Path
from threading import Lock

ROOT = Path(__file__).parents[3]
COMMANDS = ("htmlparse_spiders", "scrapy")
_FORKABLE_OPTIONS = {"stdin", "stdout", "stderr", "encoding", "env", "cwd", "process_group"}
_PIPE_ENDS = ("p2cread", "p2cwrite", "c2pread", "c2pwrite", "errread", "errwrite")
_EXECUTE_CHILD = inspect.signature(subprocess.Popen._execute_child)


def module_and_arguments(command):
    """Of `python -m`, or else (None, [])."""
    match command:
        case [python, "-m", module, *rest] | [python, "-P", "-m", module, *rest]:
            if Path(python).parent == Path(sys.executable).parent:  # as python, or as python3
                return module, rest
    return None, []


class Process(subprocess.Popen):
    """If it has a door to a template that can stand for the command, it is a fork of that."""

    def __init__(self, command, *, door=None, **options):
        unusual = [value for name, value in options.items() if name not in _FORKABLE_OPTIONS]
        # As `preexec_fn`, a partial can be sent to the fork, which a lambda cannot.
        self._door = door if all(isinstance(each, partial) for each in unusual) else None
        self._keeper = None
        super().__init__(command, **options)

    def _execute_child(self, *arguments):
        given = _EXECUTE_CHILD.bind(self, *arguments).arguments
        if not (self._door and self._fork(given)):
            super()._execute_child(*arguments)

    def _fork(self, given):
        ends = given["p2cread"], given["c2pwrite"], given["errwrite"]
        streams = [inherited if end == -1 else end for inherited, end in enumerate(ends)]
        keeper, theirs = Pipe()
        with theirs:
            socket.send_fds(self._door, [b"."], [theirs.fileno(), *streams])
        folder, env = Path(given["cwd"] or ".").absolute(), given["env"] or os.environ
        keeper.send((self.args, folder, dict(env), given["process_group"], given["preexec_fn"]))
        if pid := keeper.recv():
            self.pid, self._keeper = pid, keeper
            self._close_pipe_fds(*(given[end] for end in _PIPE_ENDS))
        else:
            keeper.close()
        return pid

    def poll(self):
        return self._status(0) if self._keeper else super().poll()

    def wait(self, timeout=None):
        if not self._keeper:
            return super().wait(timeout)
        if self._status(timeout) is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def _status(self, timeout):
        if self.returncode is None and self._keeper.poll(timeout):
            with self._keeper:
                self.returncode = self._keeper.recv()
        return self.returncode


def fork_workers(door):
    """From now on, in this process. It must not have imported the launcher yet."""

    class Popen(Process):
        def __init__(self, command, **options):
            is_worker = module_and_arguments(command)[0] == "htmlparse_spiders.workers"
            super().__init__(command, door=door if is_worker else None, **options)

    subprocess.Popen = Popen


class Templates:
    """Two sets take turns, so that a command and the next differ in their hash seeds, as ever."""

    def __init__(self, env):
        self.are_used = False
        self._env, self._turns = env, cycle(range(2))
        self._doors, self._processes, self._lock = {}, [], Lock()

    def next_doors(self):
        """That for commands, and that for workers."""
        with self._lock:
            if (turn := next(self._turns)) not in self._doors:
                workers = self._start()
                self._doors[turn] = self._start(workers), workers
            return self._doors[turn]

    def _start(self, *doors):
        """Gives its door. It ends when no one holds that any longer."""
        door, inside = socket.socketpair()
        with inside:
            numbers = [each.fileno() for each in (inside, *doors)]
            template = subprocess.Popen(
                [sys.executable, "-m", f"{__name__}.template", *map(str, numbers)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pass_fds=numbers,
                cwd=ROOT,
                env=self._env,
            )
        self._processes.append(template)
        return door

    def close(self):
        for door in chain(*self._doors.values()):
            door.close()
        for template in self._processes:
            template.kill()  # a command that a test has left behind would hold the door
            sys.stderr.write(template.communicate()[1].decode())
