"""With this folder on PYTHONPATH, a stage records what it uses in TEST_TRACE, and is killed if TEST_KILL names it."""

import atexit
import json
import os
import signal
import sys
from pathlib import Path


def trace(folder):
    from ohae.pipeline import params_file, upgrades

    opened, keys, validated = set(), set(), params_file.validated

    def on_event(event, arguments):
        if event == "open" and isinstance(arguments[0], str | Path) and not arguments[2] & (os.O_WRONLY | os.O_RDWR):
            opened.add(Path(arguments[0]).absolute())

    def read_key(kind, its_keys, *root):
        keys.add(".".join(its_keys))
        return validated(kind, its_keys, *root)

    def write():
        modules = [module.__file__ for name, module in sys.modules.items() if name.split(".")[0] == "ohae"]
        if not keys:  # Then only this tracer wanted them.
            for file in (params_file.__file__, upgrades.__file__):
                modules.remove(file)
                opened.discard(Path(file))
        files = [file for file in map(Path, [*modules, *opened]) if file.is_relative_to(Path.cwd()) and file.is_file()]
        names = sorted({file.relative_to(Path.cwd()).as_posix() for file in files if file.suffix != ".pyc"})
        found = {"command": " ".join(sys.argv), "files": names, "keys": sorted(keys), "torch": "torch" in sys.modules}
        Path(folder, f"{os.getpid()}.json").write_text(json.dumps(found), "utf-8")

    params_file.validated = read_key
    sys.addaudithook(on_event)
    atexit.register(write)


def die_once_an_output_is_written():
    written = []

    def strike(event, arguments):
        if event == "os.rename":
            written.append(arguments[0])
            if len(written) == 2:
                os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))

    sys.addaudithook(strike)


if (script := "".join(sys.orig_argv[1:2])).startswith("stages/"):
    if script == os.environ.get("TEST_KILL"):
        die_once_an_output_is_written()
    if "TEST_TRACE" in os.environ:
        trace(os.environ["TEST_TRACE"])
