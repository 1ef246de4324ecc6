"""The process that does the imports, and then forks for each command that knocks at its door.

Its arguments are descriptors: its door and, for a template of commands, that of the workers'.
"""

import gc
import os
import runpy
import socket
import subprocess
import sys
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection

from tests.support.documents import tide_pdf
from tests.support.warm import ROOT, fork_workers, module_and_arguments

PAGE = ROOT / "examples/pages/tide-tables.html"
# With no language, a page has the phrases of all languages compiled.
RARER_PAGES = (
    "<title>Tides</title><p>High water",
    "<title>Log in</title><h1>Log in</h1><p>Please log in.<form><input type=password></form>",
    "<title>Tides | Post</title><h1>Tides</h1><p class=byline>By Ann Lee, <time>5 May 2024</time>"
    "<p>High water is at six. <a href=https://www.example.net/>More</a><p>7 views",
)
LIST_IMPORTS = f"""
import sys
from htmlparse_spiders.cli import main
main(["crawl", {str(PAGE)!r}, "-o", "/dev/null:jsonl", "--formats", "html_parser"])
import htmlparse_spiders.cli.queue, redis, scrapy.cmdline, scrapy.downloadermiddlewares.cookies
print(*sys.modules)
"""
READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ")


def prepare_for_commands(workers_door):
    imported = subprocess.run([sys.executable, "-c", LIST_IMPORTS], capture_output=True, text=True)
    assert imported.returncode == 0, imported.stderr
    fork_workers(workers_door)
    from htmlparse_spiders.support.item_kinds import import_itemadapter_without

    import_itemadapter_without("pydantic")
    for name in imported.stdout.split():
        if name != "twisted.internet.reactor":  # each command installs its own
            with suppress(ImportError):  # some are made by others
                import_module(name)
    assert "twisted.internet.reactor" not in sys.modules


def prepare_for_workers():
    from htmlparse_spiders.support.item_kinds import import_itemadapter_without
    from htmlparse_spiders.workers.launch import child_environment

    os.environ.update(child_environment())  # numpy then starts no threads
    import_itemadapter_without("scrapy", "pydantic")
    import dateparser

    from htmlparse_spiders import extract
    from htmlparse_spiders.formats import FORMATS

    dateparser.parse("2 days ago", languages=["en"])
    for page in (PAGE.read_bytes(), *RARER_PAGES, tide_pdf()):
        extract(page, url="https://www.news.example.com/", formats=FORMATS)


def settings_for_the_start(env):
    return {k: v for k, v in env.items() if k.startswith(READ_AT_START) and k != "PYTHONPATH"}


def would_start_alike(folders, env):
    """Not if a folder has a module of its own by the name of one that is imported here."""
    others = [each for each in folders if str(each) not in sys.path and each.is_dir()]
    files = [file for each in others for file in each.iterdir()]
    names = {file.stem for file in files if file.suffix == ".py" or file.is_dir()}
    is_set_alike = settings_for_the_start(env) == settings_for_the_start(os.environ)
    return is_set_alike and names.isdisjoint(sys.modules)


def fork_for_each_knock(door):
    """Returns only in a fork, with the descriptors that came for it."""
    while descriptors := socket.recv_fds(door, 1, 4)[1]:
        if not os.fork():
            door.close()
            return descriptors
        for each in descriptors:
            os.close(each)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    sys.exit()


def fork_and_keep(starter, streams):
    """Returns only in the fork. This process stays behind to tell the starter how that ended."""
    if pid := os.fork():
        try:
            for each in (1, 2, *streams):
                os.close(each)
            starter.send(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        finally:
            os._exit(0)


def become_the_command(starter, streams):
    command, folder, env, group, prepare = starter.recv()
    paths = [folder / each for each in env.get("PYTHONPATH", "").split(os.pathsep) if each]
    if not would_start_alike([folder, *paths], env):
        starter.send(None)
        os._exit(0)
    fork_and_keep(starter, streams)
    for number, each in enumerate(streams):
        os.dup2(each, number)
        os.close(each)
    if group >= 0:
        os.setpgid(0, group)
    if prepare:
        prepare()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    paths = paths if command[1] == "-P" else [folder, *paths]
    sys.path[:] = dict.fromkeys([*map(str, paths), *sys.path[1:]])
    with starter:
        starter.send(os.getpid())
    module, sys.argv[1:] = module_and_arguments(command)
    runpy.run_module(module, run_name="__main__", alter_sys=True)


def main():
    door, *workers_door = (socket.socket(fileno=int(each)) for each in sys.argv[1:])
    gc.disable()
    prepare_for_commands(*workers_door) if workers_door else prepare_for_workers()
    gc.freeze()
    gc.enable()
    starter, *streams = fork_for_each_knock(door)
    become_the_command(Connection(starter), streams)


main()
