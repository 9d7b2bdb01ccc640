# The ensemble paper's comparisons. Outside the default run: dvc repro experiments/comparisons/dvc.yaml
# Its models stay in data/trials, outside DVC's cache, and only those whose inputs changed are trained again.
vars:
  - ../../params.yaml

stages:
  comparisons:
    wdir: ../..
    cmd: ${launcher} stages/comparisons.py
    deps: [data/code/comparisons.txt, data/code/train_member.txt, data/code/features.txt, data/code/graded_member.txt,
      data/code/mitigations.txt, data/code/kinds, data/encoders, data/logits/members, data/logits/ensembles, data/comments,
      data/graded.jsonl, data/corpus, data/supplementary, data/traffic, data/domains/pool, data/keywords.json, data/note.txt]
    params: [comparisons, ensemble, members, bootstrap, domains]
    outs:
      - metrics/comparisons.json: {cache: false}
      - metrics/comparisons.md: {cache: false}
