stages:
  # data/code/NAME.txt lists stages/NAME.py and all that it imports, so a stage reruns when its own code changes.
  fingerprint:
    cmd: python stages/fingerprint.py
    deps: [stages, src/ohae]
    outs: [data/code]

  check:
    cmd: python stages/check.py
    deps: [data/code/check.txt, data/code/mitigations]
    params:
      - params.yaml:
    outs: [data/note.txt]

  # Sources

  fetch:
    foreach: ${sources.published}
    do:
      cmd: python stages/fetch.py ${key}
      deps: [data/code/fetch.txt, data/note.txt]
      params: ["sources.published.${key}"]
      outs: ["data/sources/${key}.jsonl"]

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
    outs: [data/corpus]

  # Data

  prepare:
    cmd: python stages/prepare.py
    deps: [data/code/prepare.txt, data/corpus/labelled.jsonl, data/corpus/credits.json, data/note.txt]
    params: [prepare]
    outs: [data/comments]
    metrics:
      - metrics/data/comments.json: {cache: false}
    plots:
      - metrics/data/class_counts.png: {cache: false}

  sentences:
    foreach: ${domains}
    do:
      cmd: python stages/sentences.py ${key}
      deps: [data/code/sentences.txt, "data/corpus/${key}.jsonl"]
      params: ["domains.${key}"]
      outs: ["data/sentences/${key}.jsonl"]

  split:
    cmd: python stages/split.py
    deps: [data/code/split.txt, data/sentences, data/corpus, data/note.txt]
    params: [split, domains, prepare]
    outs: [data/domains/pool, data/domains/valid, data/domains/test, data/challenge]
    metrics:
      - metrics/data/split.json: {cache: false}

  keywords:
    cmd: python stages/keywords.py
    deps: [data/code/keywords.txt, data/comments/train.jsonl, data/corpus/keywords.jsonl, data/note.txt]
    params: [keywords]
    outs: [data/keywords.json]
    metrics:
      - metrics/data/keywords.json: {cache: false}
    plots:
      - metrics/data/pmi.tsv: {cache: false, template: bar_horizontal, x: pmi, y: token}

  sample:
    cmd: python stages/sample.py
    deps: [data/code/sample.txt, data/domains/valid, data/domains/test, data/keywords.json, data/verdicts.tsv,
      data/note.txt]
    params: [sample, domains]
    outs: [data/sets/valid, data/sets/test]
    metrics:
      - metrics/data/sets.json: {cache: false}

  restyled:
    cmd: python stages/restyled.py
    deps: [data/code/restyled.txt, data/comments, data/domains/valid, data/domains/test, data/keywords.json]
    params: [restyled, domains]
    outs: [data/sets/restyled]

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
    foreach: ${encoders}
    do:
      cmd: python stages/encoder.py ${key}
      deps: [data/code/encoder.txt, data/note.txt]
      params: ["encoders.${key}"]
      outs: ["data/encoders/${key}"]

  # The thesis

  mine:
    cmd: python stages/mine.py
    deps: [data/code/mine.txt, data/domains/pool, data/models/ngram, data/keywords.json, data/note.txt]
    params: [mine, domains]
    outs: [data/mined.jsonl]
    metrics:
      - metrics/data/mined.json: {cache: false}

  augment:
    cmd: python stages/augment.py
    deps: [data/code/augment.txt, data/comments, data/corpus/augmentation.jsonl, data/mined.jsonl, data/keywords.json,
      data/note.txt]
    params: [augment]
    outs: [data/augment]
    metrics:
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
    foreach: ${variants}
    do:
      cmd: python stages/assemble.py ${key}
      deps: [data/code/assemble.txt, data/code/mitigations, data/contexts, data/keywords.json, data/comments,
        data/corpus, data/domains/pool, data/encoders]
      params: ["variants.${key}", train, domains]
      outs: ["data/training/${key}"]

  train:
    matrix:
      variant: ${variants}
      seed: ${seeds}
    cmd: ${launcher} stages/train.py ${item.variant} ${item.seed}
    deps: [data/code/train.txt, "data/training/${item.variant}", data/comments/valid.jsonl, data/sampler]
    params: [train, "variants.${item.variant}"]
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
    cmd: python stages/score.py data/models/${item.variant}/${item.seed} data/logits/variants/${item.variant}/${item.seed}
      data/comments/valid.jsonl data/comments/dev.jsonl data/sets/valid data/sets/test data/sets/restyled data/challenge
    deps: [data/code/score.txt, "data/models/${item.variant}/${item.seed}", data/comments, data/sets, data/challenge]
    outs: ["data/logits/variants/${item.variant}/${item.seed}"]

  score_ngram:
    cmd: python stages/score.py data/models/ngram data/logits/ngram
      data/comments/valid.jsonl data/comments/dev.jsonl data/sets/valid data/sets/test data/sets/restyled data/challenge
    deps: [data/code/score.txt, data/models/ngram, data/comments, data/sets, data/challenge]
    outs: [data/logits/ngram]

  release:
    cmd: python stages/release.py
    # The logits and curves stand for the variants' models, since a list cannot be expanded into deps.
    deps: [data/code/release.txt, data/logits/variants, data/curves, data/training, data/comments, data/sets,
      data/keywords.json, data/note.txt]
    params: [release, ngram, evaluate, bootstrap, variants, seeds, domains]
    outs: [data/models/release]
    metrics:
      - metrics/release/choice.json: {cache: false}

  score_release:
    cmd: python stages/score.py data/models/release data/logits/release
      data/comments/valid.jsonl data/comments/dev.jsonl data/sets/valid data/sets/test data/sets/restyled data/challenge
    deps: [data/code/score.txt, data/models/release, data/comments, data/sets, data/challenge]
    outs: [data/logits/release]

  evaluate:
    cmd: python stages/evaluate.py
    deps: [data/code/evaluate.txt, data/logits/variants, data/logits/release, data/logits/ngram,
      metrics/release/choice.json, data/comments, data/sets, data/challenge, data/keywords.json, data/note.txt]
    params: [evaluate, bootstrap, variants, seeds, domains]
    outs:
      - data/judged/variants.json
      - metrics/details: {cache: false}
    metrics:
      - metrics/restyled: {cache: false}
      - metrics/variants: {cache: false}
      - metrics/valid: {cache: false}

  report:
    cmd: python stages/report.py
    deps: [data/code/report.txt, metrics/details, metrics/restyled, metrics/data/sets.json, data/curves,
      data/note.txt]
    params: [evaluate, variants, seeds, prepare, train.encoder, "encoders.${train.encoder}"]
    outs:
      - metrics/README.md: {cache: false}
      - metrics/plots: {cache: false}

  explain:
    cmd: python stages/explain.py
    deps: [data/code/explain.txt, data/logits/variants, data/curves, data/models/release, metrics/release/choice.json,
      data/sampler, data/comments/valid.jsonl, data/keywords.json, data/note.txt]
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
    deps: [data/code/audit.txt, data/logits/variants, data/logits/release, metrics/release/choice.json,
      data/comments/dev.jsonl, data/sets/test, data/keywords.json, data/note.txt]
    params: [audit, evaluate, bootstrap, variants, seeds, domains]
    outs: [data/report/audit.html, data/report/audit.json]

  # The ensemble paper

  member:
    foreach: ${members.encoders}
    do:
      cmd: ${launcher} stages/member.py ${key}
      deps: [data/code/member.txt, data/comments/tasks, data/comments/provenance.json, "data/encoders/${item.encoder}",
        data/note.txt]
      params: ["members.encoders.${key}"]
      outs: ["data/models/members/${key}"]
      metrics:
        - metrics/members/${key}.json: {cache: false}
      plots:
        - metrics/members/${key}.tsv: {cache: false, x: step, y: valid_macro_f1}

  features:
    foreach: ${members.boosted}
    do:
      cmd: python stages/features.py ${key}
      deps: [data/code/features.txt, "data/models/members/${item.member}", data/comments/tasks]
      outs: ["data/features/${key}"]

  boost:
    foreach: ${members.boosted}
    do:
      cmd: python stages/boost.py ${key}
      deps: [data/code/boost.txt, "data/features/${key}", "data/models/members/${item.member}", data/comments/tasks,
        data/comments/provenance.json]
      params: ["members.boosted.${key}"]
      outs: ["data/models/members/${key}"]

  ngram_member:
    foreach: ${members.ngrams}
    do:
      cmd: python stages/ngram.py ${key}
      deps: [data/code/ngram.txt, data/comments/tasks, data/comments/provenance.json]
      params: ["members.ngrams.${key}"]
      outs: ["data/models/members/${key}"]

  score_member:
    foreach: ${members.encoders}
    do: &score_member
      cmd: python stages/score.py data/models/members/${key} data/logits/members/${key}
        data/comments/tasks/valid.jsonl data/comments/tasks/dev.jsonl data/comments/tasks/test.jsonl
      deps: [data/code/score.txt, "data/models/members/${key}", data/comments/tasks]
      outs: ["data/logits/members/${key}"]

  score_boosted:
    foreach: ${members.boosted}
    do: *score_member

  score_ngram_member:
    foreach: ${members.ngrams}
    do: *score_member

  ensemble:
    foreach: ${ensemble.tasks}
    do:
      cmd: python stages/ensemble.py ${key}
      deps: [data/code/ensemble.txt, data/logits/members, data/models/members, data/comments/tasks,
        data/comments/provenance.json, data/note.txt]
      params: [ensemble]
      outs: ["data/logits/ensembles/${key}", "data/models/ensembles/${key}"]
      metrics:
        - metrics/valid_tasks/${key}.json: {cache: false}

  ensemble_report:
    foreach: ${ensemble.tasks}
    do:
      cmd: python stages/ensemble_report.py ${key}
      deps: [data/code/ensemble_report.txt, data/logits/members, "data/logits/ensembles/${key}", data/comments/tasks,
        data/note.txt]
      params: [bootstrap, ensemble]
      outs:
        - data/submissions/${key}.csv
        - data/judged/${key}.json
        - metrics/tasks/${key}/README.md: {cache: false}
        - metrics/tasks/${key}/details.json: {cache: false}
        - metrics/tasks/${key}/weights.json: {cache: false}
      metrics:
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
  - metrics/plots/against_recall.png
  - metrics/plots/implicit.png
  - metrics/plots/training.png
