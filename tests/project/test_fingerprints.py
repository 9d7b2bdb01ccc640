import json
import re
import subprocess
import sys

from ruamel.yaml import YAML

from support.project import ROOT

# Imports each script afresh, and prints the project's files that Python really loaded.
LOADED = """
import importlib, json, pathlib, sys
loaded = {}
for script in sys.argv[2:]:
    importlib.import_module(script)
    files = {name: pathlib.Path(getattr(module, "__file__", None) or ".") for name, module in list(sys.modules.items())}
    ours = {name: file for name, file in files.items() if name.startswith("ohae.") or str(file.parent) == sys.argv[1]}
    loaded[script] = [file.as_posix() for file in ours.values() if file.name != "__init__.py"]
    for name in ours:
        del sys.modules[name]
print(json.dumps(loaded))
"""


def stages():
    for path in [ROOT / "dvc.yaml", *ROOT.glob("experiments/*/dvc.yaml")]:
        for stage in YAML(typ="safe").load(path)["stages"].values():
            stage = stage.get("do", stage)
            yield re.search(r" stages/(\w+)\.py", stage["cmd"])[1], stage["deps"]


def test_every_stage_depends_on_the_code_that_it_really_imports(tmp_path):
    deps = [(script, deps) for script, deps in stages() if script != "fingerprint"]
    assert all(f"data/code/{script}.txt" in its_deps for script, its_deps in deps)
    subprocess.run([sys.executable, ROOT / "stages/fingerprint.py"], cwd=tmp_path, check=True)
    command = [sys.executable, "-c", LOADED, str(ROOT / "stages"), *dict(deps)]
    loaded = json.loads(subprocess.run(command, cwd=ROOT / "stages", check=True, capture_output=True).stdout)
    listed = {script: (tmp_path / f"data/code/{script}.txt").read_text("utf-8").split()[1::2] for script in loaded}
    for script, files in loaded.items():
        assert [file for file in files if not file.endswith(tuple(listed[script]))] == [], script
    assert {"ohae/models/boosted.py", "ohae/models/ngram.py"} <= set(listed["score"])
    assert "ohae/corpora/published.tsv" in listed["fetch"]
    assert "ohae/report/audit/templates/sections.html" in listed["audit"]
    assert not [
        name for name in listed["train"] if name.startswith(("ohae/evaluation", "ohae/sampling", "ohae/report"))
    ]


def test_fitting_the_trees_imports_no_torch():
    command = [sys.executable, "-c", "import sys, boost; print('torch' in sys.modules)"]
    assert subprocess.run(command, cwd=ROOT / "stages", capture_output=True, text=True).stdout == "False\n"
