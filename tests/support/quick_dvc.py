"""The real `dvc`, reading and writing YAML as run.py has it do. Its stages are forked by `support.warm`."""

import sys

from dvc.cli import main

from ohae.project.repro.yaml_memory import remembered_yaml

if __name__ == "__main__":
    with remembered_yaml():
        sys.exit(main(sys.argv[1:]))
