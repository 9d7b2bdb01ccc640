"""A `python` for the stages, or for DVC, that has already imported the libraries, which take most of a short call.

The server forks for each command, so each has a process, folder, environment and exit status of its own, and
imports all of ohae afresh. A signal to the command is passed on, and the fork is killed if the command is.
"""

import array
import json
import os
import signal
import socket
import sys
from contextlib import suppress

_STANDARD_STREAMS = [0, 1, 2]
# By the name of the server's socket.
_IMPORTED = {
    "stages": "ohae.project.repro.libraries ohae.pipeline.params_file ohae.settings requests",
    "dvc": """dvc.cli.parser dvc.repo.reproduce dvc.repo.index dvc.repo.experiments dvc.dvcfile dvc.parsing dvc.scm
    dvc.stage.cache dvc.cachemgr dvc.data_cloud dvc.ignore dvc.config_schema dvc.rwlock dvc.analytics dvc.updater
    dvc_data.index dvc_data.hashfile.state scmrepo.git.backend.pygit2 pygit2 dulwich.repo networkx rich.console
    ruamel.yaml unittest.mock""",
}


def serve(address):
    import gc
    from importlib import import_module
    from pathlib import Path

    for name in _IMPORTED[Path(address).name].split():
        import_module(name)
    for name in [name for name in sys.modules if name.partition(".")[0] == "ohae"]:
        del sys.modules[name]
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(address)
        server.listen()
        print("ready", flush=True)
        while True:
            connection, _ = server.accept()
            if not os.fork():
                server.close()
                _supervise(connection)
            connection.close()


def _supervise(connection):
    import threading

    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    message, streams, _, _ = socket.recv_fds(connection, 2**20, len(_STANDARD_STREAMS))
    if not (child := os.fork()):
        connection.close()
        _run_script(streams, **json.loads(message))
    for stream in streams:
        os.close(stream)

    def pass_on_signals():
        with suppress(ProcessLookupError):
            while number := connection.recv(1):
                os.kill(child, number[0])
            os.kill(child, signal.SIGKILL)

    threading.Thread(target=pass_on_signals, daemon=True).start()
    connection.sendall(array.array("i", [os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])]))
    os._exit(0)


def _run_script(streams, arguments, folder, environment, group):
    import runpy
    import traceback
    from pathlib import Path

    for given, standard in zip(streams, _STANDARD_STREAMS, strict=True):
        os.dup2(given, standard)
    os.setsid()  # A fault that strikes DVC's process group must spare the server.
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.argv, status = arguments, 0
    sys.path[:0] = [str(Path(arguments[0]).resolve().parent), environment["PYTHONPATH"]]
    script, _, fault = environment.get("TEST_FAULT", "").partition(":")
    if arguments[0] == f"stages/{script}.py":
        runpy.run_path(str(Path(__file__).with_name("faults.py")))["arrange"](fault, group)
    is_traced = "TEST_TRACE" in environment and arguments[0].startswith("stages/")
    trace = runpy.run_path(str(Path(__file__).with_name("tracing.py")))["start"]() if is_traced else None
    try:
        runpy.run_path(arguments[0], run_name="__main__")
    except SystemExit as stop:
        status = stop.code or 0
    except BaseException:
        traceback.print_exc()
        status = 1
    if trace:
        trace(Path(environment["TEST_TRACE"], f"{os.getpid()}.json"))
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def call(address, arguments):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address)
        request = {
            "arguments": arguments,
            "folder": os.path.realpath("."),
            "environment": dict(os.environ),
            "group": os.getpgrp(),
        }
        socket.send_fds(connection, [json.dumps(request).encode()], _STANDARD_STREAMS)
        signal.signal(signal.SIGINT, lambda number, _: connection.send(bytes([number])))
        return array.array("i", connection.recv(4))[0]


if __name__ == "__main__":
    sys.exit(call(sys.argv[1], sys.argv[2:]) if sys.argv[2:] else serve(sys.argv[1]))
