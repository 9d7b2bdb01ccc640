vars:
  - {compared: {}, members: {graded: {}}} # For the parameters of 0.1 and 0.2, which lack them.

stages:
  # data/code/NAME.txt lists what stages/NAME.py runs, so a stage reruns when its own code or libraries change.
  # DVC cannot watch an installed library or a user's plug-in, so this quick stage always runs.
  fingerprint:
    cmd: python stages/fingerprint.py
    always_changed: true
    outs: [data/code]

  check:
    cmd: python stages/check.py
    deps: [data/code/check.txt, data/code/variants, data/code/methods, data/code/encoders, params.yaml]
    outs: [data/note.txt]

  # Sources

  fetch:
    cmd: python stages/fetch.py
    deps: [data/code/fetch.txt, data/note.txt]
    params: [sources.published]
    outs: [data/sources/published]

  read_file:
    foreach: ${sources.files}
    do:
      cmd: python stages/read_file.py ${key}
      deps: [data/code/read_file.txt, "${item.path}", data/note.txt]
      params: ["sources.files.${key}"]
      outs: ["data/sources/${key}.jsonl"]

  scrape:
    foreach: ${sources.sites}
    do:
      cmd: python stages/scrape.py ${key}
      deps: [data/code/scrape.txt, data/note.txt]
      params: [scrape, "sources.sites.${key}"]
      outs:
        - data/sources/${key}.jsonl
        - data/raw/${key}: {persist: true}
      metrics:
        - metrics/scrape/${key}.json: {cache: false}

  scrape_saved:
    foreach: ${sources.pages}
    do:
      cmd: python stages/scrape_saved.py ${key}
      deps: [data/code/scrape_saved.txt, "${item.path}", data/note.txt]
      params: ["sources.pages.${key}"]
      outs: ["data/sources/${key}.jsonl"]
      metrics:
        - metrics/scrape/${key}.json: {cache: false}

  gather:
    cmd: python stages/gather.py
    deps: [data/code/gather.txt, data/sources]
    params: [sources]
    outs: [data/corpus, data/documents]

  # Data

  prepare:
    cmd: python stages/prepare.py
    deps: [data/code/prepare.txt, data/corpus, data/note.txt]
    params: [split, prepare, keywords]
    outs: [data/supplementary, data/traffic, data/comments, data/keywords.json]
    metrics:
      - metrics/data/supplementary.json: {cache: false}
      - metrics/data/comments.json: {cache: false}
      - metrics/data/keywords.json: {cache: false}
    plots:
      - metrics/data/class_counts.png: {cache: false}
      - metrics/data/pmi.tsv: {cache: false, template: bar_horizontal, x: pmi, y: token}

  sentences:
    cmd: python stages/sentences.py
    deps: [data/code/sentences.txt, data/documents]
    params: [domains]
    outs: [data/sentences]

  split:
    cmd: python stages/split.py
    deps: [data/code/split.txt, data/sentences, data/corpus, data/note.txt]
    params: [split, domains, prepare]
    outs: [data/domains/pool, data/domains/valid, data/domains/test, data/challenge]
    metrics:
      - metrics/data/split.json: {cache: false}

  sample:
    cmd: python stages/sample.py
    deps: [data/code/sample.txt, data/domains/valid, data/domains/test, data/comments, data/supplementary,
      data/traffic, data/challenge, data/keywords.json, data/verdicts.tsv, data/note.txt]
    params: [sample, restyled, evaluate, domains]
    outs: [data/sets, data/suites/valid, data/suites/test]
    metrics:
      - metrics/data/sets.json: {cache: false}

  describe:
    cmd: python stages/describe.py
    deps: [data/code/describe.txt, data/comments/train.jsonl, data/sets/test, data/corpus/sentiment.jsonl,
      data/note.txt]
    params: [describe, domains]
    metrics:
      - metrics/data/description.json: {cache: false}
    plots:
      - metrics/data/lengths.png: {cache: false}

  encoder:
    cmd: python stages/encoder.py
    deps: [data/code/encoder.txt, data/code/encoders, data/note.txt]
    params: [encoders]
    outs: [data/encoders]

  # The thesis

  augment:
    cmd: python stages/augment.py
    deps: [data/code/augment.txt, data/code/kinds/ngram.txt, data/models/ngram, data/domains/pool, data/comments,
      data/supplementary, data/traffic, data/corpus, data/keywords.json, data/note.txt]
    params: [mine, augment, domains]
    outs: [data/mined.jsonl, data/augment]
    metrics:
      - metrics/data/mined.json: {cache: false}
      - metrics/data/augment.json: {cache: false}

  sampler:
    cmd: python stages/sampler.py
    deps: [data/code/sampler.txt, data/comments/train.jsonl]
    params: [sampler]
    outs: [data/sampler]

  contexts:
    cmd: python stages/contexts.py
    deps: [data/code/contexts.txt, data/sampler, data/comments/train.jsonl, data/augment, data/keywords.json]
    params: [contexts, augment]
    outs: [data/contexts]

  assemble:
    cmd: python stages/assemble.py
    deps: [data/code/assemble.txt, data/code/variants, data/contexts, data/keywords.json, data/comments, data/corpus,
      data/supplementary, data/traffic, data/graded.jsonl, data/domains/pool, data/encoders]
    params: [variants, train, domains]
    outs: [data/training]

  train:
    matrix:
      variant: ${variants}
      seed: ${seeds}
    cmd: ${launcher} stages/train.py ${item.variant} ${item.seed}
    deps: [data/code/train.txt, "data/training/${item.variant}"]
    params: [train, "variants.${item.variant}"]
    outs: ["data/trained/variants/${item.variant}/${item.seed}"]

  save:
    matrix:
      variant: ${variants}
      seed: ${seeds}
    cmd: python stages/save.py ${item.variant} ${item.seed}
    deps: [data/code/save.txt, "data/trained/variants/${item.variant}/${item.seed}", "data/training/${item.variant}",
      data/sampler, data/comments/provenance.json, data/corpus/credits.json]
    params: ["variants.${item.variant}"]
    outs: ["data/models/${item.variant}/${item.seed}", "data/curves/${item.variant}/${item.seed}.json"]

  ngram:
    cmd: python stages/ngram.py
    deps: [data/code/ngram.txt, data/comments]
    params: [ngram]
    outs: [data/models/ngram]

  score:
    matrix:
      variant: ${variants}
      seed: ${seeds}
    cmd: python stages/score.py data/trained/variants/${item.variant}/${item.seed}/model
      data/logits/variants/${item.variant}/${item.seed}
    deps: [data/code/score.txt, data/code/kinds/encoder.txt, "data/trained/variants/${item.variant}/${item.seed}",
      data/suites]
    outs:
      - data/logits/valid/variants/${item.variant}/${item.seed}
      - data/logits/test/variants/${item.variant}/${item.seed}

  # The release

  grade:
    cmd: python stages/grade.py
    deps: [data/code/grade.txt, data/comments, data/supplementary, data/traffic, data/corpus, data/domains/pool,
      data/domains/valid, data/domains/test, data/keywords.json, data/note.txt]
    params: [sources, domains]
    outs: [data/graded.jsonl]
    metrics:
      - metrics/data/labels.json: {cache: false}

  train_packaged:
    cmd: python stages/train_packaged.py
    deps: [data/code/train_packaged.txt, data/code/mitigations.txt, data/graded.jsonl, data/keywords.json,
      data/comments, data/corpus, data/supplementary, data/traffic, data/domains/pool]
    params: [release.packaged, domains]
    outs: [data/trained/packaged]

  package:
    cmd: python stages/package.py
    deps: [data/code/package.txt, data/code/mitigations.txt, data/code/kinds/passages.txt, data/trained/packaged,
      data/suites/valid, data/keywords.json]
    params: [release, evaluate, bootstrap, domains]
    outs: [data/models/packaged]

  release:
    cmd: python stages/release.py
    deps: [data/code/release.txt, data/code/mitigations.txt, data/code/kinds, data/models/packaged,
      data/trained/packaged, data/trained/variants, data/training, data/logits/valid/variants, data/suites/valid,
      data/sampler, data/keywords.json, data/comments/provenance.json, data/corpus/credits.json, data/note.txt]
    params: [release, evaluate, bootstrap, variants, seeds, domains]
    outs: [data/models/release]
    metrics:
      - metrics/release/choice.json: {cache: false}

  # Reports

  score_model:
    foreach: [ngram, release, packaged]
    do:
      cmd: python stages/score.py data/models/${item} data/logits/${item}
      deps: [data/code/score.txt, data/code/kinds, "data/models/${item}", data/suites]
      outs: ["data/logits/valid/${item}", "data/logits/test/${item}"]

  score_compared:
    foreach: ${compared}
    do:
      cmd: python stages/score_compared.py ${key}
      deps: [data/code/score_compared.txt, data/code/kinds, "data/code/compared/${key}.txt", data/suites]
      params: ["compared.${key}"]
      outs: ["data/logits/valid/compared/${key}", "data/logits/test/compared/${key}"]

  evaluate:
    cmd: python stages/evaluate.py
    deps: [data/code/evaluate.txt, data/code/compared.txt, data/logits/valid, data/logits/test, data/suites,
      data/keywords.json, data/note.txt]
    params: [evaluate, bootstrap, variants, seeds, domains]
    outs:
      - data/judged/variants.npz: {cache: false}
      - metrics/details: {cache: false}
    metrics:
      - metrics/restyled: {cache: false}
      - metrics/variants: {cache: false}
      - metrics/valid: {cache: false}

  report:
    cmd: python stages/report.py
    deps: [data/code/report.txt, metrics/details, metrics/restyled, metrics/variants, metrics/data/sets.json,
      metrics/data/description.json, data/keywords.json, data/training, data/curves, data/note.txt]
    params: [evaluate, variants, seeds, prepare, train, "encoders.${train.encoder}"]
    outs:
      - metrics/README.md: {cache: false}
      - metrics/plots: {cache: false}

  explain:
    cmd: python stages/explain.py
    deps: [data/code/explain.txt, data/code/kinds, data/trained/variants, data/models/release, data/sampler,
      data/comments/valid.jsonl, data/keywords.json, data/note.txt]
    params: [explain, variants, seeds]
    outs:
      - metrics/explain/keywords.tsv: {cache: false}
    metrics:
      - metrics/explain/importance.json: {cache: false}
    plots:
      - metrics/explain/keywords.png: {cache: false}
      - metrics/explain/sentences: {cache: false}

  audit:
    cmd: python stages/audit.py
    deps: [data/code/audit.txt, data/code/kinds, data/trained/variants, data/models/release, data/logits/test/variants,
      data/logits/test/release, data/suites/test, data/keywords.json, data/note.txt]
    params: [audit, evaluate, bootstrap, variants, seeds, domains]
    outs: [data/report/audit.html, data/report/audit.json]

  # The ensemble paper

  train_member:
    foreach: ${members.encoders}
    do:
      cmd: ${launcher} stages/train_member.py ${key}
      deps: [data/code/train_member.txt, data/comments/tasks/train.jsonl, data/comments/tasks/valid.jsonl,
        "data/encoders/${item.encoder}"]
      params: ["members.encoders.${key}"]
      outs: ["data/trained/members/${key}"]

  member:
    foreach: ${members.encoders}
    do:
      cmd: python stages/member.py ${key}
      deps: [data/code/member.txt, data/code/kinds/encoder.txt, "data/trained/members/${key}", data/comments,
        data/note.txt]
      params: ["members.encoders.${key}"]
      outs: ["data/models/members/${key}", "data/logits/members/${key}"]
      metrics:
        - metrics/members/${key}.json: {cache: false}
      plots:
        - metrics/members/${key}.tsv: {cache: false, x: step, y: valid_macro_f1}

  features:
    foreach: ${members.boosted}
    do:
      cmd: python stages/features.py ${key} ${item.member}
      deps: [data/code/features.txt, "data/trained/members/${item.member}", data/comments/tasks]
      outs: ["data/features/${key}"]

  boost:
    foreach: ${members.boosted}
    do:
      cmd: python stages/boost.py ${key}
      deps: [data/code/boost.txt, "data/features/${key}", "data/models/members/${item.member}", data/comments]
      params: ["members.boosted.${key}"]
      outs: ["data/models/members/${key}", "data/logits/members/${key}"]

  ngram_member:
    foreach: ${members.ngrams}
    do:
      cmd: python stages/ngram.py ${key}
      deps: [data/code/ngram.txt, data/comments]
      params: ["members.ngrams.${key}"]
      outs: ["data/models/members/${key}", "data/logits/members/${key}"]

  graded_member:
    foreach: ${members.graded}
    do:
      cmd: python stages/graded_member.py ${key}
      deps: [data/code/graded_member.txt, data/code/mitigations.txt, data/graded.jsonl, data/comments, data/corpus,
        data/supplementary, data/traffic, data/domains/pool, data/keywords.json]
      params: ["members.graded.${key}", domains]
      outs: ["data/models/members/${key}", "data/logits/members/${key}"]

  ensemble_report:
    foreach: ${ensemble.tasks}
    do:
      cmd: python stages/ensemble_report.py ${key}
      deps: [data/code/ensemble_report.txt, data/logits/members, data/models/members, data/comments, data/note.txt]
      params: [bootstrap, ensemble, members]
      outs:
        - data/logits/ensembles/${key}
        - data/models/ensembles/${key}
        - data/submissions/${key}.csv
        - data/judged/${key}.npz: {cache: false}
        - metrics/tasks/${key}/README.md: {cache: false}
        - metrics/tasks/${key}/details.json: {cache: false}
        - metrics/tasks/${key}/weights.json: {cache: false}
      metrics:
        - metrics/valid_tasks/${key}.json: {cache: false}
        - metrics/tasks/${key}.json: {cache: false}
      plots:
        - metrics/tasks/${key}/confusion.png: {cache: false}
        - metrics/tasks/${key}/cooccurrence.png: {cache: false}
        - metrics/tasks/${key}/weights.png: {cache: false}

plots:
  - False positives by domain:
      template: bar_horizontal
      x: fpr_at_recall
      y: {metrics/plots/by_domain.tsv: bar}
  - metrics/plots/by_domain.png
  - metrics/plots/by_keyword.png
  - metrics/plots/by_keyword_substituted.png
  - metrics/plots/against_recall.png
  - metrics/plots/implicit.png
  - metrics/plots/groups.png
  - metrics/plots/behaviours.png
  - metrics/plots/training.png
