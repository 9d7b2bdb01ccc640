# The further experiments. Outside the default run: dvc repro experiments/trials/dvc.yaml
vars:
  - ../../params.yaml

stages:
  check:
    wdir: ../..
    cmd: python stages/check_trials.py
    deps: [data/code/check_trials.txt]
    params:
      - params.yaml:
    outs: [data/trials/checked.txt]

  method:
    foreach: ${trials.methods}
    do:
      wdir: ../..
      cmd: ${launcher} stages/trial.py methods ${key}
      deps: &inputs [data/code/trial.txt, data/code/mitigations, data/trials/checked.txt, data/contexts,
        data/keywords.json, data/comments, data/corpus, data/domains/pool, data/encoders, data/sets, data/challenge]
      params: ["trials.methods.${key}", trials.train, train, seeds, domains]
      outs: ["data/trials/methods/${key}.json"]

  amount:
    matrix:
      pool: ${trials.amounts.pools}
      percent: ${trials.amounts.percents}
    wdir: ../..
    cmd: ${launcher} stages/trial.py amounts ${item.pool} ${item.percent}
    deps: *inputs
    params: [trials.train, train, seeds, domains]
    outs: ["data/trials/amounts/${item.pool}-${item.percent}.json"]

  seed:
    matrix:
      model: [baseline, release]
      seed: ${trials.seeds}
    wdir: ../..
    cmd: ${launcher} stages/trial.py seeds ${item.model} ${item.seed}
    deps: *inputs
    params: [variants.baseline, trials.released, "variants.${trials.released}", train, domains, release, ngram, evaluate]
    outs: ["data/trials/seeds/${item.model}-${item.seed}.json"]

  left_out:
    foreach: ${trials.left_out.domains}
    do:
      wdir: ../..
      cmd: ${launcher} stages/trial.py left_out ${key}
      deps: *inputs
      params: [trials.left_out, trials.released, "variants.${trials.released}", train, seeds, domains, release, ngram,
        evaluate]
      outs: ["data/trials/left_out/${key}.json"]

  report:
    foreach:
      methods: {reference: data/trials/methods/plain.json}
      amounts: {reference: data/trials/methods/plain.json}
      seeds: {reference: data/judged/variants.json} # Stands for the default run's logits.
      left_out: {reference: data/trials/left_out/none.json}
    do:
      wdir: ../..
      cmd: python stages/trial_report.py ${key}
      deps: [data/code/trial_report.txt, "data/trials/${key}", "${item.reference}", data/comments, data/sets, data/challenge,
        data/keywords.json, data/note.txt]
      params: [trials, evaluate, bootstrap, seeds, domains]
      outs:
        - metrics/trials/${key}.md: {cache: false}
      metrics:
        - metrics/trials/${key}.json: {cache: false}
      plots:
        - metrics/trials/${key}.png: {cache: false}
