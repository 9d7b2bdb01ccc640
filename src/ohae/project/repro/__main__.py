"""Takes the arguments of `dvc repro`."""

import sys


def main() -> int:
    # Each forked stage imports this module again, and has no use for DVC.
    from dvc.cli import main as dvc

    from ohae.project.repro.allocator import keep_freed_memory_in_stages
    from ohae.project.repro.forking import forked_stages
    from ohae.project.repro.yaml_memory import YamlMemory, remembered_yaml

    keep_freed_memory_in_stages()
    with remembered_yaml(YamlMemory()), forked_stages():
        return int(dvc(["repro", *sys.argv[1:]]))


if __name__ == "__main__":
    sys.exit(main())
