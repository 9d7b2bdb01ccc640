# The further experiments. Outside the default run: dvc repro experiments/trials/dvc.yaml
# Only the scoring and the reports depend on the test sets, so a changed test set retrains no trial.
vars:
  - ../../params.yaml

stages:
  check:
    wdir: ../..
    cmd: python stages/check_trials.py
    deps: [data/code/check_trials.txt, data/code/variants, data/code/methods, data/code/encoders]
    params:
      - params.yaml:
    outs: [data/trials/checked.txt]

  # Each method alone

  assemble_method:
    foreach: ${trials.methods}
    do:
      wdir: ../..
      cmd: python stages/assemble_trial.py methods ${key}
      deps: [data/code/assemble_trial.txt, "data/code/methods/${key}.txt", data/trials/checked.txt, data/contexts,
        data/keywords.json, data/comments, data/corpus, data/supplementary, data/domains/pool, data/encoders]
      params: ["trials.methods.${key}", trials.train, train, seeds, domains]
      outs: ["data/trials/methods/inputs/${key}"]

  train_method:
    foreach: ${trials.methods}
    do:
      wdir: ../..
      cmd: ${launcher} stages/train_trial.py methods ${key}
      deps: [data/code/train_trial.txt, "data/trials/methods/inputs/${key}"]
      params: ["trials.methods.${key}", trials.train, train, seeds]
      outs: ["data/trials/methods/trained/${key}"]

  score_method:
    foreach: ${trials.methods}
    do:
      wdir: ../..
      cmd: python stages/score_trial.py methods ${key} data/trials/methods/trained/${key}/model
      deps: [data/code/score_trial.txt, data/code/kinds/encoder.txt, "data/trials/methods/trained/${key}", data/suites]
      params: [domains]
      outs: ["data/trials/methods/logits/${key}"]

  report_methods:
    wdir: ../..
    cmd: python stages/trial_report.py methods
    deps: [data/code/trial_report.txt, data/code/mitigations.txt,
      data/trials/methods/logits, data/suites, data/keywords.json, data/note.txt]
    params: &reported [trials, seeds, evaluate, bootstrap, domains]
    outs:
      - metrics/trials/methods.md: {cache: false}
    metrics:
      - metrics/trials/methods.json: {cache: false}
    plots:
      - metrics/trials/methods.png: {cache: false}

  # The amount of augmentation

  assemble_amount:
    matrix:
      pool: ${trials.amounts.pools}
      percent: ${trials.amounts.percents}
    wdir: ../..
    cmd: python stages/assemble_trial.py amounts ${item.pool}-${item.percent} ${item.percent}
    deps: [data/code/assemble_trial.txt, data/code/methods/plain.txt, data/trials/checked.txt, data/contexts,
      data/comments, data/encoders]
    params: [trials.train, train, seeds, domains]
    outs: ["data/trials/amounts/inputs/${item.pool}-${item.percent}"]

  train_amount:
    matrix:
      pool: ${trials.amounts.pools}
      percent: ${trials.amounts.percents}
    wdir: ../..
    cmd: ${launcher} stages/train_trial.py amounts ${item.pool}-${item.percent}
    deps: [data/code/train_trial.txt, "data/trials/amounts/inputs/${item.pool}-${item.percent}"]
    params: [trials.train, train, seeds]
    outs: ["data/trials/amounts/trained/${item.pool}-${item.percent}"]

  score_amount:
    matrix:
      pool: ${trials.amounts.pools}
      percent: ${trials.amounts.percents}
    wdir: ../..
    cmd: python stages/score_trial.py amounts ${item.pool}-${item.percent}
      data/trials/amounts/trained/${item.pool}-${item.percent}/model
    deps: [data/code/score_trial.txt, data/code/kinds/encoder.txt,
      "data/trials/amounts/trained/${item.pool}-${item.percent}", data/suites]
    params: [domains]
    outs: ["data/trials/amounts/logits/${item.pool}-${item.percent}"]

  report_amounts:
    wdir: ../..
    cmd: python stages/trial_report.py amounts
    deps: [data/code/trial_report.txt, data/code/mitigations.txt,
      data/trials/amounts/logits, data/trials/amounts/inputs,
      data/trials/methods/logits/plain, data/suites, data/keywords.json, data/note.txt]
    params: *reported
    outs:
      - metrics/trials/amounts.md: {cache: false}
    metrics:
      - metrics/trials/amounts.json: {cache: false}
    plots:
      - metrics/trials/amounts.png: {cache: false}

  # Other seeds, on the default run's rows

  train_baseline_seed:
    foreach: ${trials.seeds}
    do:
      wdir: ../..
      cmd: ${launcher} stages/train_trial.py seeds baseline-${item}
      deps: [data/code/train_trial.txt, data/training/baseline, data/trials/checked.txt]
      params: [variants.baseline, train]
      outs: ["data/trials/seeds/trained/baseline-${item}"]

  score_baseline_seed:
    foreach: ${trials.seeds}
    do:
      wdir: ../..
      cmd: python stages/score_trial.py seeds baseline-${item} data/trials/seeds/trained/baseline-${item}/model
      deps: [data/code/score_trial.txt, data/code/kinds/encoder.txt, "data/trials/seeds/trained/baseline-${item}",
        data/suites]
      outs: ["data/trials/seeds/logits/baseline-${item}"]

  train_release_seed:
    foreach: ${trials.seeds}
    do:
      wdir: ../..
      cmd: ${launcher} stages/train_trial.py seeds release-${item}
      deps: [data/code/train_trial.txt, "data/training/${trials.released}", data/trials/checked.txt]
      params: [trials.released, "variants.${trials.released}", train]
      outs: ["data/trials/seeds/trained/release-${item}"]

  release_seed:
    foreach: ${trials.seeds}
    do:
      wdir: ../..
      cmd: python stages/release_trial.py seeds release-${item} data/training/${trials.released}
      deps: [data/code/release_trial.txt, data/code/mitigations.txt, data/code/kinds/encoder.txt,
        "data/trials/seeds/trained/release-${item}",
        "data/training/${trials.released}", data/suites/valid, data/keywords.json,
        data/comments, data/corpus, data/supplementary, data/domains/pool]
      params: &releasing [release, ngram, evaluate, bootstrap, domains]
      outs: ["data/trials/seeds/released/release-${item}"]

  score_release_seed:
    foreach: ${trials.seeds}
    do:
      wdir: ../..
      cmd: python stages/score_trial.py seeds release-${item} data/trials/seeds/released/release-${item}
      deps: [data/code/score_trial.txt, data/code/kinds/encoder.txt, data/code/kinds/ngram.txt,
        data/code/kinds/hashed.txt, data/code/kinds/combined.txt,
        "data/trials/seeds/released/release-${item}", data/suites]
      outs: ["data/trials/seeds/logits/release-${item}"]

  report_seeds:
    wdir: ../..
    cmd: python stages/trial_report.py seeds
    deps: [data/code/trial_report.txt, data/code/mitigations.txt,
      data/trials/seeds/logits, metrics/release/choice.json,
      data/logits/valid/release, data/logits/test/release, data/logits/valid/variants/baseline,
      data/logits/test/variants/baseline, data/suites, data/keywords.json, data/note.txt]
    params: *reported
    outs:
      - metrics/trials/seeds.md: {cache: false}
    metrics:
      - metrics/trials/seeds.json: {cache: false}
    plots:
      - metrics/trials/seeds.png: {cache: false}

  # The release's recipe with one domain left out

  assemble_left_out:
    foreach: ${trials.left_out.domains}
    do:
      wdir: ../..
      cmd: python stages/assemble_trial.py left_out ${key}
      deps: [data/code/assemble_trial.txt, "data/code/variants/${trials.released}.txt", data/trials/checked.txt,
        data/contexts, data/keywords.json, data/comments, data/corpus, data/supplementary, data/domains/pool,
        data/encoders]
      params: [trials.left_out, trials.train, trials.released, "variants.${trials.released}", train, seeds, domains]
      outs: ["data/trials/left_out/inputs/${key}"]

  train_left_out:
    foreach: ${trials.left_out.domains}
    do:
      wdir: ../..
      cmd: ${launcher} stages/train_trial.py left_out ${key}
      deps: [data/code/train_trial.txt, "data/trials/left_out/inputs/${key}"]
      params: [trials.left_out, trials.train, trials.released, "variants.${trials.released}", train, seeds]
      outs: ["data/trials/left_out/trained/${key}"]

  release_left_out:
    foreach: ${trials.left_out.domains}
    do:
      wdir: ../..
      cmd: python stages/release_trial.py left_out ${key} data/trials/left_out/inputs/${key}
      deps: [data/code/release_trial.txt, data/code/mitigations.txt, data/code/kinds/encoder.txt,
        "data/trials/left_out/trained/${key}",
        "data/trials/left_out/inputs/${key}", data/suites/valid, data/keywords.json,
        data/comments, data/corpus, data/supplementary, data/domains/pool]
      params: *releasing
      outs: ["data/trials/left_out/released/${key}"]

  score_left_out:
    foreach: ${trials.left_out.domains}
    do:
      wdir: ../..
      cmd: python stages/score_trial.py left_out ${key} data/trials/left_out/released/${key}
      deps: [data/code/score_trial.txt, data/code/kinds/encoder.txt, data/code/kinds/ngram.txt,
        data/code/kinds/hashed.txt, data/code/kinds/combined.txt,
        "data/trials/left_out/released/${key}", data/suites]
      params: [domains]
      outs: ["data/trials/left_out/logits/${key}"]

  report_left_out:
    wdir: ../..
    cmd: python stages/trial_report.py left_out
    deps: [data/code/trial_report.txt, data/code/mitigations.txt,
      data/trials/left_out/logits, data/suites, data/keywords.json, data/note.txt]
    params: *reported
    outs:
      - metrics/trials/left_out.md: {cache: false}
    metrics:
      - metrics/trials/left_out.json: {cache: false}
    plots:
      - metrics/trials/left_out.png: {cache: false}
