# The ensemble paper's comparisons. Outside the default run: dvc repro experiments/comparisons/dvc.yaml
vars:
  - ../../params.yaml

stages:
  comparison:
    foreach: ${comparisons.rows}
    do:
      wdir: ../..
      cmd: python stages/comparison.py ${key}
      deps: [data/comments/tasks, data/comments/provenance.json, data/encoders, stages/common.py, stages/comparison.py,
        stages/members.py, src/ohae/corpora/records.py, src/ohae/corpora/tasks.py, src/ohae/ensemble/f1.py,
        src/ohae/errors.py, src/ohae/evaluation/comparisons.py, src/ohae/evaluation/intervals.py,
        src/ohae/evaluation/tasks.py, src/ohae/explain/contexts.py, src/ohae/files.py, src/ohae/models/boosted.py,
        src/ohae/models/card.py, src/ohae/models/combined.py, src/ohae/models/encoder.py, src/ohae/models/inference.py,
        src/ohae/models/loading.py, src/ohae/models/network.py, src/ohae/models/ngram.py, src/ohae/models/protocol.py,
        src/ohae/models/saved.py, src/ohae/models/settings.py, src/ohae/models/tokens.py, src/ohae/models/trees.py,
        src/ohae/settings.py, src/ohae/text/normalise.py, src/ohae/training/batching.py, src/ohae/training/loop.py,
        src/ohae/training/optimiser.py, src/ohae/training/rows.py, src/ohae/training/settings.py,
        src/ohae/training/soc_penalty.py, src/ohae/training/validation.py]
      params: [comparisons, members.encoders]
      outs: ["data/models/comparisons/${key}"]

  score_comparison:
    foreach: ${comparisons.rows}
    do:
      wdir: ../..
      cmd: python stages/score.py data/models/comparisons/${key} data/logits/comparisons/${key}
        data/comments/tasks/valid.jsonl data/comments/tasks/dev.jsonl
      deps: ["data/models/comparisons/${key}", data/comments/tasks, stages/common.py, stages/score.py,
        src/ohae/corpora/records.py, src/ohae/corpora/tasks.py, src/ohae/errors.py, src/ohae/files.py,
        src/ohae/models/boosted.py, src/ohae/models/combined.py, src/ohae/models/encoder.py,
        src/ohae/models/inference.py, src/ohae/models/loading.py, src/ohae/models/network.py, src/ohae/models/ngram.py,
        src/ohae/models/protocol.py, src/ohae/models/saved.py, src/ohae/models/scores.py, src/ohae/models/settings.py,
        src/ohae/models/tokens.py, src/ohae/models/trees.py, src/ohae/settings.py, src/ohae/text/normalise.py]
      outs: ["data/logits/comparisons/${key}"]

  comparisons:
    wdir: ../..
    cmd: python stages/comparisons.py
    deps: [data/logits/members, data/logits/comparisons, data/logits/ensembles, data/comments/tasks, data/note.txt,
      stages/common.py, stages/comparisons.py, src/ohae/corpora/records.py, src/ohae/corpora/tasks.py,
      src/ohae/ensemble/f1.py, src/ohae/ensemble/grid_size.py, src/ohae/ensemble/members.py,
      src/ohae/ensemble/selection.py, src/ohae/ensemble/settings.py, src/ohae/errors.py,
      src/ohae/evaluation/comparisons.py, src/ohae/evaluation/intervals.py, src/ohae/evaluation/tasks.py,
      src/ohae/files.py, src/ohae/models/boosted.py, src/ohae/models/combined.py, src/ohae/models/encoder.py,
      src/ohae/models/inference.py, src/ohae/models/loading.py, src/ohae/models/network.py, src/ohae/models/ngram.py,
      src/ohae/models/protocol.py, src/ohae/models/saved.py, src/ohae/models/scores.py, src/ohae/models/settings.py,
      src/ohae/models/tokens.py, src/ohae/models/trees.py, src/ohae/report/ensemble_cells.py,
      src/ohae/report/ensemble_comparisons.py, src/ohae/report/ensemble_paper.py, src/ohae/report/markdown.py,
      src/ohae/settings.py, src/ohae/text/normalise.py]
    params: [comparisons, ensemble, members, bootstrap]
    outs:
      - metrics/comparisons.json: {cache: false}
      - metrics/comparisons.md: {cache: false}
