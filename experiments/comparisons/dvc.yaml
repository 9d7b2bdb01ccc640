# The ensemble paper's comparisons. Outside the default run: dvc repro experiments/comparisons/dvc.yaml
vars:
  - ../../params.yaml

stages:
  comparison:
    foreach: ${comparisons.rows}
    do:
      wdir: ../..
      cmd: ${launcher} stages/comparison.py ${key}
      deps: [data/code/comparison.txt, data/comments/tasks/train.jsonl, data/comments/tasks/valid.jsonl,
        data/encoders]
      params: [comparisons, members.encoders]
      outs: ["data/trained/comparisons/${key}"]

  score_comparison:
    foreach: ${comparisons.rows}
    do:
      wdir: ../..
      cmd: python stages/score_member.py data/trained/comparisons/${key}/model data/logits/comparisons/${key} valid dev
      deps: [data/code/score_member.txt, data/code/kinds/encoder.txt, "data/trained/comparisons/${key}",
        data/comments/tasks]
      outs: ["data/logits/comparisons/${key}"]

  comparisons:
    wdir: ../..
    cmd: python stages/comparisons.py
    deps: [data/code/comparisons.txt, data/logits/members, data/logits/comparisons, data/logits/ensembles,
      data/comments/tasks, data/note.txt]
    params: [comparisons, ensemble, members, bootstrap]
    outs:
      - metrics/comparisons.json: {cache: false}
      - metrics/comparisons.md: {cache: false}
