stages:
  # data/code/NAME.txt lists what stages/NAME.py runs, so a stage reruns when its own code or libraries change.
  # DVC cannot watch an installed library or a user's plug-in, so this quick stage always runs.
  fingerprint:
    cmd: python stages/fingerprint.py
    always_changed: true
    outs: [data/code]

  check:
    cmd: python stages/check.py
    deps: [data/code/check.txt, data/code/variants, data/code/methods, data/code/encoders]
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

  supplementary:
    cmd: python stages/supplementary.py
    deps: [data/code/supplementary.txt, data/corpus/supplementary.jsonl, data/corpus/sentiment.jsonl,
      data/corpus/labelled.jsonl, data/corpus/challenge.jsonl, data/note.txt]
    params: [split]
    outs: [data/supplementary]
    metrics:
      - metrics/data/supplementary.json: {cache: false}

  prepare:
    cmd: python stages/prepare.py
    deps: [data/code/prepare.txt, data/corpus/labelled.jsonl, data/corpus/challenge.jsonl, data/corpus/credits.json,
      data/supplementary/test.jsonl, data/note.txt]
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

  suite_valid:
    cmd: python stages/suite.py valid
    deps: [data/code/suite.txt, data/comments/valid.jsonl, data/supplementary/valid.jsonl, data/sets/valid,
      data/domains/valid, data/keywords.json]
    params: [restyled, domains]
    outs: [data/suites/valid]

  suite_test:
    cmd: python stages/suite.py test
    deps: [data/code/suite.txt, data/comments/dev.jsonl, data/supplementary/test.jsonl, data/sets/test,
      data/domains/test, data/challenge, data/keywords.json]
    params: [restyled, domains]
    outs: [data/suites/test]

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
      deps: [data/code/encoder.txt, "data/code/encoders/${key}.txt", data/note.txt]
      params: ["encoders.${key}"]
      outs: ["data/encoders/${key}"]

  # The thesis

  mine:
    cmd: python stages/mine.py
    deps: [data/code/mine.txt, data/code/kinds/ngram.txt, data/domains/pool, data/models/ngram, data/keywords.json, data/note.txt]
    params: [mine, domains]
    outs: [data/mined.jsonl]
    metrics:
      - metrics/data/mined.json: {cache: false}

  augment:
    cmd: python stages/augment.py
    deps: [data/code/augment.txt, data/comments, data/supplementary, data/corpus/augmentation.jsonl,
      data/corpus/challenge.jsonl, data/mined.jsonl, data/keywords.json, data/note.txt]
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
      deps: [data/code/assemble.txt, "data/code/variants/${key}.txt", data/contexts, data/keywords.json, data/comments,
        data/corpus, data/supplementary, data/domains/pool, data/encoders]
      params: ["variants.${key}", train, domains]
      outs: ["data/training/${key}"]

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
      part: [valid, test]
    cmd: python stages/score.py data/trained/variants/${item.variant}/${item.seed}/model
      data/logits/variants/${item.variant}/${item.seed} ${item.part}
    deps: [data/code/score.txt, data/code/kinds/encoder.txt, "data/trained/variants/${item.variant}/${item.seed}",
      "data/suites/${item.part}"]
    outs: ["data/logits/${item.part}/variants/${item.variant}/${item.seed}"]

  score_ngram:
    foreach: [valid, test]
    do:
      cmd: python stages/score.py data/models/ngram data/logits/ngram ${item}
      deps: [data/code/score.txt, data/code/kinds/ngram.txt, data/models/ngram, "data/suites/${item}"]
      outs: ["data/logits/${item}/ngram"]

  # The release

  release:
    cmd: python stages/release.py
    deps: [data/code/release.txt, data/code/mitigations.txt, data/trained/variants, data/training,
      data/logits/valid/variants, data/suites/valid, data/sampler, data/keywords.json, data/comments, data/corpus,
      data/supplementary, data/domains/pool, data/note.txt]
    params: [release, ngram, evaluate, bootstrap, variants, seeds, domains]
    outs: [data/models/release]
    metrics:
      - metrics/release/choice.json: {cache: false}

  score_release:
    foreach: [valid, test]
    do:
      cmd: python stages/score_release.py ${item}
      deps: [data/code/score_release.txt, data/code/kinds/ngram.txt, data/code/kinds/hashed.txt, data/models/release,
        metrics/release/choice.json, "data/logits/${item}/variants", "data/suites/${item}"]
      params: [seeds]
      outs: ["data/logits/${item}/release"]

  transfer:
    cmd: python stages/transfer.py
    deps: [data/code/transfer.txt, data/code/mitigations.txt, metrics/release/choice.json, data/training, data/keywords.json,
      data/comments, data/corpus, data/supplementary, data/domains/pool]
    params: [release, domains]
    outs: [data/distillation/texts.jsonl, data/distillation/harmless.jsonl]

  teach:
    cmd: python stages/teach.py
    deps: [data/code/teach.txt, data/code/kinds/encoder.txt, data/code/kinds/ngram.txt, data/code/kinds/hashed.txt,
      data/code/kinds/combined.txt, data/models/release, data/distillation/texts.jsonl]
    outs: [data/distillation/logits]

  distil:
    cmd: python stages/distil.py
    deps: [data/code/distil.txt, data/code/mitigations.txt, data/models/release, data/distillation/texts.jsonl,
      data/distillation/harmless.jsonl, data/distillation/logits]
    params: [release]
    outs: [data/trained/student]

  package:
    cmd: python stages/package.py
    deps: [data/code/package.txt, data/code/mitigations.txt, data/code/kinds/hashed.txt, data/trained/student,
      data/distillation/texts.jsonl, data/distillation/harmless.jsonl, data/suites/valid, data/keywords.json,
      data/comments/provenance.json, data/corpus/credits.json]
    params: [release, evaluate, bootstrap, domains]
    outs: [data/models/packaged]

  score_packaged:
    foreach: [valid, test]
    do:
      cmd: python stages/score.py data/models/packaged data/logits/packaged ${item}
      deps: [data/code/score.txt, data/code/kinds/hashed.txt, data/models/packaged, "data/suites/${item}"]
      outs: ["data/logits/${item}/packaged"]

  # Reports

  evaluate:
    cmd: python stages/evaluate.py
    deps: [data/code/evaluate.txt, data/logits/valid, data/logits/test, data/suites, data/keywords.json, data/note.txt]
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
    params: [evaluate, variants, seeds, prepare, train, "encoders.${train.encoder}"]
    outs:
      - metrics/README.md: {cache: false}
      - metrics/plots: {cache: false}

  explain:
    cmd: python stages/explain.py
    deps: [data/code/explain.txt, data/code/kinds/encoder.txt, data/code/kinds/ngram.txt, data/code/kinds/hashed.txt,
      data/code/kinds/combined.txt, data/trained/variants, data/models/release, metrics/release/choice.json,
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
    deps: [data/code/audit.txt, data/code/kinds/encoder.txt, data/code/kinds/ngram.txt, data/code/kinds/hashed.txt,
      data/code/kinds/combined.txt, data/trained/variants, data/models/release, metrics/release/choice.json,
      data/logits/test/variants, data/logits/test/release, data/suites/test, data/keywords.json, data/note.txt]
    params: [audit, evaluate, bootstrap, variants, seeds, domains]
    outs: [data/report/audit.html, data/report/audit.json]

  # The ensemble paper

  member:
    foreach: ${members.encoders}
    do:
      cmd: ${launcher} stages/member.py ${key}
      deps: [data/code/member.txt, data/comments/tasks/train.jsonl, data/comments/tasks/valid.jsonl,
        "data/encoders/${item.encoder}"]
      params: ["members.encoders.${key}"]
      outs: ["data/trained/members/${key}"]

  save_member:
    foreach: ${members.encoders}
    do:
      cmd: python stages/save_member.py ${key}
      deps: [data/code/save_member.txt, "data/trained/members/${key}", data/comments/provenance.json, data/note.txt]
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
      deps: [data/code/features.txt, "data/trained/members/${item.member}", data/comments/tasks]
      params: ["members.boosted.${key}.member"]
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
    do:
      cmd: python stages/score_member.py data/models/members/${key} data/logits/members/${key} valid dev test
      deps: [data/code/score_member.txt, data/code/kinds/encoder.txt, "data/models/members/${key}", data/comments/tasks]
      outs: ["data/logits/members/${key}"]

  score_boosted:
    foreach: ${members.boosted}
    do:
      cmd: python stages/score_member.py data/models/members/${key} data/logits/members/${key} valid dev test
      deps: [data/code/score_member.txt, data/code/kinds/boosted.txt, "data/models/members/${key}", data/comments/tasks]
      outs: ["data/logits/members/${key}"]

  score_ngram_member:
    foreach: ${members.ngrams}
    do:
      cmd: python stages/score_member.py data/models/members/${key} data/logits/members/${key} valid dev test
      deps: [data/code/score_member.txt, data/code/kinds/ngram.txt, "data/models/members/${key}", data/comments/tasks]
      outs: ["data/logits/members/${key}"]

  ensemble:
    foreach: ${ensemble.tasks}
    do:
      cmd: python stages/ensemble.py ${key}
      deps: [data/code/ensemble.txt, data/logits/members, data/models/members, data/comments/tasks,
        data/comments/provenance.json, data/note.txt]
      params: [ensemble, members]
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
