# The further experiments. Outside the default run: dvc repro experiments/trials/dvc.yaml
# Their models stay in data/trials, outside DVC's cache, and only those whose inputs changed are trained again.
vars:
  - ../../params.yaml

stages:
  report_methods:
    wdir: ../..
    cmd: ${launcher} stages/trials.py methods
    deps: &encoders [data/code/trials.txt, data/code/train.txt, data/code/methods, data/code/kinds/encoder.txt,
      data/contexts, data/keywords.json, data/comments, data/corpus, data/supplementary, data/domains/pool,
      data/traffic, data/graded.jsonl, data/encoders, data/suites, data/note.txt]
    params: [trials.methods, trials.train, train, seeds, evaluate, bootstrap, domains]
    outs:
      - metrics/trials/methods.md: {cache: false}
    metrics:
      - metrics/trials/methods.json: {cache: false}
    plots:
      - metrics/trials/methods.png: {cache: false}

  report_amounts:
    wdir: ../..
    cmd: ${launcher} stages/trials.py amounts
    deps: *encoders
    params: [trials.amounts, trials.methods.plain, trials.train, train, seeds, evaluate, bootstrap, domains]
    outs:
      - metrics/trials/amounts.md: {cache: false}
    metrics:
      - metrics/trials/amounts.json: {cache: false}
    plots:
      - metrics/trials/amounts.png: {cache: false}

  report_seeds:
    wdir: ../..
    cmd: ${launcher} stages/trials.py seeds
    deps: [data/code/trials.txt, data/code/train.txt, data/code/kinds, data/models/packaged, data/training/baseline,
      data/trained/variants/baseline, data/suites, data/keywords.json, data/note.txt]
    params: [trials.seeds, release, variants.baseline, train, seeds, evaluate, bootstrap, domains]
    outs:
      - metrics/trials/seeds.md: {cache: false}
    metrics:
      - metrics/trials/seeds.json: {cache: false}
    plots:
      - metrics/trials/seeds.png: {cache: false}

  report_left_out:
    wdir: ../..
    cmd: ${launcher} stages/trials.py left_out
    deps: [data/code/trials.txt, data/code/train.txt, data/code/mitigations.txt, data/code/kinds, data/models/packaged,
      data/trained/variants/baseline, data/graded.jsonl, data/suites, data/keywords.json, data/note.txt]
    params: [trials.left_out, release, train, seeds, evaluate, bootstrap, domains]
    outs:
      - metrics/trials/left_out.md: {cache: false}
    metrics:
      - metrics/trials/left_out.json: {cache: false}
    plots:
      - metrics/trials/left_out.png: {cache: false}
