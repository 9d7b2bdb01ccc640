# After changing a stage's imports, run `python tools/sync_deps.py`: it rewrites the code in `deps`.
stages:
  check:
    cmd: python stages/check.py
    deps: [stages/check.py, stages/common.py, stages/parameters.py, stages/sources.py, src/ohae/corpora/aihub.py,
      src/ohae/corpora/download.py, src/ohae/corpora/own.py, src/ohae/corpora/published.py, src/ohae/corpora/readers.py,
      src/ohae/corpora/records.py, src/ohae/corpora/tables/__init__.py, src/ohae/corpora/tables/cells.py,
      src/ohae/corpora/tables/delimited.py, src/ohae/corpora/tables/header.py, src/ohae/corpora/tables/lines.py,
      src/ohae/corpora/tables/parquet.py, src/ohae/corpora/tables/reader.py, src/ohae/corpora/tables/workbook.py,
      src/ohae/corpora/tasks.py, src/ohae/corpora/uses.py, src/ohae/ensemble/f1.py, src/ohae/ensemble/grid_size.py,
      src/ohae/ensemble/settings.py, src/ohae/errors.py, src/ohae/evaluation/binary.py,
      src/ohae/evaluation/comparisons.py, src/ohae/evaluation/description.py, src/ohae/evaluation/intervals.py,
      src/ohae/evaluation/suite.py, src/ohae/evaluation/tasks.py, src/ohae/explain/contexts.py, src/ohae/files.py,
      src/ohae/models/boosted.py, src/ohae/models/combined.py, src/ohae/models/encoder.py, src/ohae/models/inference.py,
      src/ohae/models/loading.py, src/ohae/models/network.py, src/ohae/models/ngram.py, src/ohae/models/protocol.py,
      src/ohae/models/saved.py, src/ohae/models/scores.py, src/ohae/models/settings.py, src/ohae/models/tokens.py,
      src/ohae/models/trees.py, src/ohae/sampling/augmentation.py, src/ohae/sampling/comments.py,
      src/ohae/sampling/documents.py, src/ohae/sampling/draws.py, src/ohae/sampling/harmless_sets.py,
      src/ohae/sampling/keyword_lists.py, src/ohae/sampling/parts.py, src/ohae/sampling/substitution.py,
      src/ohae/sampling/verdicts.py, src/ohae/scrape/settings.py, src/ohae/settings.py, src/ohae/text/cleaning.py,
      src/ohae/text/keywords.py, src/ohae/text/morphemes.py, src/ohae/text/normalise.py, src/ohae/text/particles.py,
      src/ohae/text/sentences.py, src/ohae/training/settings.py]
    params:
      - params.yaml:
    outs: [data/note.txt]

  # Sources

  fetch:
    foreach: ${sources.published}
    do:
      cmd: python stages/fetch.py ${key}
      deps: [data/note.txt, src/ohae/corpora/published.tsv, stages/common.py, stages/fetch.py,
        src/ohae/corpora/download.py, src/ohae/corpora/published.py, src/ohae/corpora/readers.py,
        src/ohae/corpora/records.py, src/ohae/corpora/tasks.py, src/ohae/errors.py, src/ohae/files.py,
        src/ohae/settings.py, src/ohae/text/normalise.py]
      params: ["sources.published.${key}"]
      outs: ["data/sources/${key}.jsonl"]

  read_file:
    foreach: ${sources.files}
    do:
      cmd: python stages/read_file.py ${key}
      deps: ["${item.path}", data/note.txt, stages/common.py, stages/read_file.py, src/ohae/corpora/aihub.py,
        src/ohae/corpora/own.py, src/ohae/corpora/records.py, src/ohae/corpora/tables/__init__.py,
        src/ohae/corpora/tables/cells.py, src/ohae/corpora/tables/delimited.py, src/ohae/corpora/tables/header.py,
        src/ohae/corpora/tables/lines.py, src/ohae/corpora/tables/parquet.py, src/ohae/corpora/tables/reader.py,
        src/ohae/corpora/tables/workbook.py, src/ohae/corpora/tasks.py, src/ohae/corpora/uses.py, src/ohae/errors.py,
        src/ohae/files.py, src/ohae/settings.py, src/ohae/text/normalise.py]
      params: ["sources.files.${key}"]
      outs: ["data/sources/${key}.jsonl"]

  scrape:
    foreach: ${sources.sites}
    do:
      cmd: python stages/scrape.py ${key}
      deps: [data/note.txt, stages/common.py, stages/scrape.py, src/ohae/corpora/records.py, src/ohae/errors.py,
        src/ohae/files.py, src/ohae/scrape/client.py, src/ohae/scrape/custom.py, src/ohae/scrape/documents.py,
        src/ohae/scrape/markup.py, src/ohae/scrape/naver.py, src/ohae/scrape/naver_lists.py, src/ohae/scrape/pages.py,
        src/ohae/scrape/petitions.py, src/ohae/scrape/reader.py, src/ohae/scrape/settings.py, src/ohae/scrape/sites.py,
        src/ohae/scrape/store.py, src/ohae/scrape/transport.py, src/ohae/settings.py, src/ohae/text/normalise.py]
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
      deps: ["${item.path}", data/note.txt, stages/common.py, stages/scrape_saved.py, src/ohae/corpora/records.py,
        src/ohae/errors.py, src/ohae/files.py, src/ohae/scrape/custom.py, src/ohae/scrape/documents.py,
        src/ohae/scrape/markup.py, src/ohae/scrape/naver.py, src/ohae/scrape/pages.py, src/ohae/scrape/petitions.py,
        src/ohae/scrape/saved.py, src/ohae/scrape/settings.py, src/ohae/settings.py, src/ohae/text/normalise.py]
      params: ["sources.pages.${key}"]
      outs: ["data/sources/${key}.jsonl"]
      metrics:
        - metrics/scrape/${key}.json: {cache: false}

  gather:
    cmd: python stages/gather.py
    deps: [data/sources, stages/common.py, stages/gather.py, stages/sources.py, src/ohae/corpora/aihub.py,
      src/ohae/corpora/download.py, src/ohae/corpora/own.py, src/ohae/corpora/published.py, src/ohae/corpora/readers.py,
      src/ohae/corpora/records.py, src/ohae/corpora/tables/__init__.py, src/ohae/corpora/tables/cells.py,
      src/ohae/corpora/tables/delimited.py, src/ohae/corpora/tables/header.py, src/ohae/corpora/tables/lines.py,
      src/ohae/corpora/tables/parquet.py, src/ohae/corpora/tables/reader.py, src/ohae/corpora/tables/workbook.py,
      src/ohae/corpora/tasks.py, src/ohae/corpora/uses.py, src/ohae/errors.py, src/ohae/files.py,
      src/ohae/scrape/settings.py, src/ohae/settings.py, src/ohae/text/normalise.py]
    params: [sources]
    outs: [data/corpus]

  # Data

  prepare:
    cmd: python stages/prepare.py
    deps: [data/corpus/labelled.jsonl, data/corpus/credits.json, data/note.txt, stages/common.py, stages/prepare.py,
      src/ohae/corpora/records.py, src/ohae/corpora/tasks.py, src/ohae/errors.py, src/ohae/files.py,
      src/ohae/models/card.py, src/ohae/models/protocol.py, src/ohae/models/saved.py, src/ohae/report/data_plots.py,
      src/ohae/report/figures.py, src/ohae/sampling/comments.py, src/ohae/sampling/draws.py, src/ohae/settings.py,
      src/ohae/text/normalise.py]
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
      deps: ["data/corpus/${key}.jsonl", stages/common.py, stages/sentences.py, src/ohae/corpora/records.py,
        src/ohae/errors.py, src/ohae/files.py, src/ohae/sampling/documents.py, src/ohae/sampling/draws.py,
        src/ohae/settings.py, src/ohae/text/cleaning.py, src/ohae/text/morphemes.py, src/ohae/text/normalise.py,
        src/ohae/text/sentences.py]
      params: ["domains.${key}"]
      outs: ["data/sentences/${key}.jsonl"]

  split:
    cmd: python stages/split.py
    deps: [data/sentences, data/corpus, data/note.txt, stages/common.py, stages/split.py, src/ohae/corpora/records.py,
      src/ohae/corpora/tasks.py, src/ohae/corpora/uses.py, src/ohae/errors.py, src/ohae/files.py,
      src/ohae/sampling/comments.py, src/ohae/sampling/draws.py, src/ohae/sampling/parts.py, src/ohae/settings.py,
      src/ohae/text/normalise.py]
    params: [split, domains, prepare]
    outs: [data/domains/pool, data/domains/valid, data/domains/test, data/challenge]
    metrics:
      - metrics/data/split.json: {cache: false}

  keywords:
    cmd: python stages/keywords.py
    deps: [data/comments/train.jsonl, data/corpus/keywords.jsonl, data/note.txt, stages/common.py, stages/keywords.py,
      src/ohae/corpora/records.py, src/ohae/corpora/tasks.py, src/ohae/errors.py, src/ohae/files.py,
      src/ohae/report/tsv.py, src/ohae/sampling/keyword_lists.py, src/ohae/sampling/pmi.py, src/ohae/settings.py,
      src/ohae/text/keywords.py, src/ohae/text/morphemes.py, src/ohae/text/normalise.py]
    params: [keywords]
    outs: [data/keywords.json]
    metrics:
      - metrics/data/keywords.json: {cache: false}
    plots:
      - metrics/data/pmi.tsv: {cache: false, template: bar_horizontal, x: pmi, y: token}

  sample:
    cmd: python stages/sample.py
    deps: [data/domains/valid, data/domains/test, data/keywords.json, data/verdicts.tsv, data/note.txt,
      stages/common.py, stages/sample.py, src/ohae/corpora/records.py, src/ohae/corpora/tasks.py, src/ohae/errors.py,
      src/ohae/files.py, src/ohae/sampling/draws.py, src/ohae/sampling/harmless_sets.py,
      src/ohae/sampling/keyword_lists.py, src/ohae/sampling/substitution.py, src/ohae/sampling/verdicts.py,
      src/ohae/settings.py, src/ohae/text/keywords.py, src/ohae/text/morphemes.py, src/ohae/text/normalise.py,
      src/ohae/text/particles.py]
    params: [sample, domains]
    outs: [data/sets/valid, data/sets/test]
    metrics:
      - metrics/data/sets.json: {cache: false}

  describe:
    cmd: python stages/describe.py
    deps: [data/comments/train.jsonl, data/sets/test, data/corpus/sentiment.jsonl, data/note.txt, stages/common.py,
      stages/describe.py, src/ohae/corpora/records.py, src/ohae/corpora/tasks.py, src/ohae/errors.py,
      src/ohae/evaluation/description.py, src/ohae/evaluation/sentiment.py, src/ohae/files.py,
      src/ohae/report/data_plots.py, src/ohae/report/figures.py, src/ohae/sampling/draws.py, src/ohae/settings.py,
      src/ohae/text/normalise.py]
    params: [describe, domains]
    metrics:
      - metrics/data/description.json: {cache: false}
    plots:
      - metrics/data/lengths.png: {cache: false}

  encoder:
    foreach: ${encoders}
    do:
      cmd: python stages/encoder.py ${key}
      deps: [data/note.txt, stages/common.py, stages/encoder.py, src/ohae/errors.py, src/ohae/files.py,
        src/ohae/models/checkpoints.py, src/ohae/models/settings.py, src/ohae/models/tokens.py,
        src/ohae/models/vocabulary.py, src/ohae/settings.py, src/ohae/text/normalise.py]
      params: ["encoders.${key}"]
      outs: ["data/encoders/${key}"]

  # The thesis

  augment:
    cmd: python stages/augment.py
    deps: [data/comments, data/corpus/augmentation.jsonl, data/keywords.json, data/note.txt, stages/augment.py,
      stages/common.py, src/ohae/corpora/records.py, src/ohae/corpora/tasks.py, src/ohae/errors.py, src/ohae/files.py,
      src/ohae/sampling/augmentation.py, src/ohae/sampling/draws.py, src/ohae/sampling/keyword_lists.py,
      src/ohae/sampling/parts.py, src/ohae/settings.py, src/ohae/text/keywords.py, src/ohae/text/morphemes.py,
      src/ohae/text/normalise.py]
    params: [augment]
    outs: [data/augment]
    metrics:
      - metrics/data/augment.json: {cache: false}

  sampler:
    cmd: python stages/sampler.py
    deps: [data/comments/train.jsonl, stages/common.py, stages/sampler.py, src/ohae/corpora/records.py,
      src/ohae/errors.py, src/ohae/explain/contexts.py, src/ohae/explain/sampler.py, src/ohae/files.py,
      src/ohae/settings.py, src/ohae/text/morphemes.py, src/ohae/text/normalise.py, src/ohae/training/language_model.py]
    params: [sampler]
    outs: [data/sampler]

  contexts:
    cmd: python stages/contexts.py
    deps: [data/sampler, data/comments/train.jsonl, data/augment, data/keywords.json, stages/common.py,
      stages/contexts.py, src/ohae/corpora/records.py, src/ohae/corpora/tasks.py, src/ohae/errors.py,
      src/ohae/explain/contexts.py, src/ohae/explain/sampler.py, src/ohae/files.py, src/ohae/sampling/keyword_lists.py,
      src/ohae/settings.py, src/ohae/text/keywords.py, src/ohae/text/morphemes.py, src/ohae/text/normalise.py]
    params: [contexts, augment]
    outs: [data/contexts]

  assemble:
    foreach: ${variants}
    do:
      cmd: python stages/assemble.py ${key}
      deps: [data/contexts, data/keywords.json, data/comments/provenance.json, data/corpus/credits.json,
        stages/assemble.py, stages/common.py, src/ohae/corpora/records.py, src/ohae/corpora/tasks.py,
        src/ohae/errors.py, src/ohae/files.py, src/ohae/models/card.py, src/ohae/models/protocol.py,
        src/ohae/models/saved.py, src/ohae/models/settings.py, src/ohae/settings.py, src/ohae/text/normalise.py,
        src/ohae/training/settings.py]
      params: ["variants.${key}"]
      outs: ["data/training/${key}"]

  train:
    matrix:
      variant: ${variants}
      seed: ${seeds}
    cmd: python stages/train.py ${item.variant} ${item.seed}
    deps: ["data/training/${item.variant}", data/comments/valid.jsonl, "data/encoders/${train.encoder}", data/sampler,
      stages/common.py, stages/train.py, src/ohae/corpora/records.py, src/ohae/corpora/tasks.py, src/ohae/errors.py,
      src/ohae/explain/contexts.py, src/ohae/files.py, src/ohae/models/card.py, src/ohae/models/encoder.py,
      src/ohae/models/inference.py, src/ohae/models/network.py, src/ohae/models/protocol.py, src/ohae/models/saved.py,
      src/ohae/models/settings.py, src/ohae/models/tokens.py, src/ohae/settings.py, src/ohae/text/normalise.py,
      src/ohae/training/batching.py, src/ohae/training/loop.py, src/ohae/training/optimiser.py,
      src/ohae/training/rows.py, src/ohae/training/settings.py, src/ohae/training/soc_penalty.py,
      src/ohae/training/validation.py]
    params: [train, "variants.${item.variant}"]
    outs: ["data/models/${item.variant}/${item.seed}", "data/curves/${item.variant}/${item.seed}.json"]

  ngram:
    cmd: python stages/ngram.py
    deps: [data/comments, stages/common.py, stages/ngram.py, src/ohae/corpora/records.py, src/ohae/corpora/tasks.py,
      src/ohae/errors.py, src/ohae/files.py, src/ohae/models/card.py, src/ohae/models/ngram.py,
      src/ohae/models/protocol.py, src/ohae/models/saved.py, src/ohae/models/settings.py, src/ohae/settings.py,
      src/ohae/text/normalise.py, src/ohae/training/validation.py]
    params: [ngram]
    outs: [data/models/ngram]

  score:
    matrix:
      variant: ${variants}
      seed: ${seeds}
    cmd: python stages/score.py data/models/${item.variant}/${item.seed} data/logits/variants/${item.variant}/${item.seed}
      data/comments/valid.jsonl data/comments/dev.jsonl data/sets/valid data/sets/test data/challenge
    deps: ["data/models/${item.variant}/${item.seed}", data/comments, data/sets/valid, data/sets/test, data/challenge,
      stages/common.py, stages/score.py, src/ohae/corpora/records.py, src/ohae/corpora/tasks.py, src/ohae/errors.py,
      src/ohae/files.py, src/ohae/models/boosted.py, src/ohae/models/combined.py, src/ohae/models/encoder.py,
      src/ohae/models/inference.py, src/ohae/models/loading.py, src/ohae/models/network.py, src/ohae/models/ngram.py,
      src/ohae/models/protocol.py, src/ohae/models/saved.py, src/ohae/models/scores.py, src/ohae/models/settings.py,
      src/ohae/models/tokens.py, src/ohae/models/trees.py, src/ohae/settings.py, src/ohae/text/normalise.py]
    outs: ["data/logits/variants/${item.variant}/${item.seed}"]

  score_ngram:
    cmd: python stages/score.py data/models/ngram data/logits/ngram
      data/comments/valid.jsonl data/comments/dev.jsonl data/sets/valid data/sets/test data/challenge
    deps: [data/models/ngram, data/comments, data/sets/valid, data/sets/test, data/challenge, stages/common.py,
      stages/score.py, src/ohae/corpora/records.py, src/ohae/corpora/tasks.py, src/ohae/errors.py, src/ohae/files.py,
      src/ohae/models/boosted.py, src/ohae/models/combined.py, src/ohae/models/encoder.py, src/ohae/models/inference.py,
      src/ohae/models/loading.py, src/ohae/models/network.py, src/ohae/models/ngram.py, src/ohae/models/protocol.py,
      src/ohae/models/saved.py, src/ohae/models/scores.py, src/ohae/models/settings.py, src/ohae/models/tokens.py,
      src/ohae/models/trees.py, src/ohae/settings.py, src/ohae/text/normalise.py]
    outs: [data/logits/ngram]

  evaluate:
    cmd: python stages/evaluate.py
    deps: [data/logits/variants, data/logits/ngram, data/comments, data/sets/valid, data/sets/test, data/challenge,
      data/keywords.json, data/note.txt, stages/common.py, stages/evaluate.py, src/ohae/corpora/records.py,
      src/ohae/corpora/tasks.py, src/ohae/errors.py, src/ohae/evaluation/binary.py,
      src/ohae/evaluation/false_positives.py, src/ohae/evaluation/intervals.py, src/ohae/evaluation/subgroups.py,
      src/ohae/evaluation/suite.py, src/ohae/files.py, src/ohae/models/protocol.py, src/ohae/models/scores.py,
      src/ohae/report/tsv.py, src/ohae/sampling/draws.py, src/ohae/sampling/harmless_sets.py,
      src/ohae/sampling/keyword_lists.py, src/ohae/sampling/substitution.py, src/ohae/sampling/verdicts.py,
      src/ohae/settings.py, src/ohae/text/keywords.py, src/ohae/text/morphemes.py, src/ohae/text/normalise.py,
      src/ohae/text/particles.py]
    params: [evaluate, bootstrap, variants, seeds, domains]
    outs:
      - metrics/details: {cache: false}
    metrics:
      - metrics/variants: {cache: false}
      - metrics/valid: {cache: false}

  report:
    cmd: python stages/report.py
    deps: [metrics/details, metrics/data/sets.json, data/curves, data/note.txt, stages/common.py, stages/report.py,
      src/ohae/errors.py, src/ohae/files.py, src/ohae/report/figures.py, src/ohae/report/markdown.py,
      src/ohae/report/thesis_page.py, src/ohae/report/tsv.py, src/ohae/report/variant_plots.py]
    params: [evaluate, variants, seeds, prepare, train.encoder, "encoders.${train.encoder}"]
    outs:
      - metrics/README.md: {cache: false}
      - metrics/plots: {cache: false}

  # The ensemble paper

  member:
    foreach: ${members.encoders}
    do:
      cmd: python stages/member.py ${key}
      deps: [data/comments/tasks, data/comments/provenance.json, "data/encoders/${item.encoder}", data/note.txt,
        stages/common.py, stages/member.py, stages/members.py, src/ohae/corpora/records.py, src/ohae/corpora/tasks.py,
        src/ohae/errors.py, src/ohae/explain/contexts.py, src/ohae/files.py, src/ohae/models/card.py,
        src/ohae/models/encoder.py, src/ohae/models/inference.py, src/ohae/models/network.py,
        src/ohae/models/protocol.py, src/ohae/models/saved.py, src/ohae/models/settings.py, src/ohae/models/tokens.py,
        src/ohae/report/tsv.py, src/ohae/settings.py, src/ohae/text/normalise.py, src/ohae/training/batching.py,
        src/ohae/training/loop.py, src/ohae/training/optimiser.py, src/ohae/training/rows.py,
        src/ohae/training/settings.py, src/ohae/training/soc_penalty.py, src/ohae/training/validation.py]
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
      deps: ["data/models/members/${item.member}", data/comments/tasks, stages/common.py, stages/features.py,
        src/ohae/corpora/records.py, src/ohae/errors.py, src/ohae/files.py, src/ohae/models/encoder.py,
        src/ohae/models/inference.py, src/ohae/models/network.py, src/ohae/models/protocol.py, src/ohae/models/saved.py,
        src/ohae/models/settings.py, src/ohae/models/tokens.py, src/ohae/settings.py, src/ohae/text/normalise.py]
      outs: ["data/features/${key}"]

  boost:
    foreach: ${members.boosted}
    do:
      cmd: python stages/boost.py ${key}
      deps: ["data/features/${key}", "data/models/members/${item.member}", data/comments/tasks,
        data/comments/provenance.json, stages/boost.py, stages/common.py, src/ohae/corpora/records.py,
        src/ohae/corpora/tasks.py, src/ohae/errors.py, src/ohae/files.py, src/ohae/models/card.py,
        src/ohae/models/protocol.py, src/ohae/models/saved.py, src/ohae/models/settings.py, src/ohae/models/trees.py,
        src/ohae/settings.py, src/ohae/text/normalise.py, src/ohae/training/validation.py]
      params: ["members.boosted.${key}"]
      outs: ["data/models/members/${key}"]

  ngram_member:
    foreach: ${members.ngrams}
    do:
      cmd: python stages/ngram.py ${key}
      deps: [data/comments/tasks, data/comments/provenance.json, stages/common.py, stages/ngram.py,
        src/ohae/corpora/records.py, src/ohae/corpora/tasks.py, src/ohae/errors.py, src/ohae/files.py,
        src/ohae/models/card.py, src/ohae/models/ngram.py, src/ohae/models/protocol.py, src/ohae/models/saved.py,
        src/ohae/models/settings.py, src/ohae/settings.py, src/ohae/text/normalise.py, src/ohae/training/validation.py]
      params: ["members.ngrams.${key}"]
      outs: ["data/models/members/${key}"]

  score_member:
    foreach: ${members.encoders}
    do: &score_member
      cmd: python stages/score.py data/models/members/${key} data/logits/members/${key}
        data/comments/tasks/valid.jsonl data/comments/tasks/dev.jsonl data/comments/tasks/test.jsonl
      deps: ["data/models/members/${key}", data/comments/tasks, stages/common.py, stages/score.py,
        src/ohae/corpora/records.py, src/ohae/corpora/tasks.py, src/ohae/errors.py, src/ohae/files.py,
        src/ohae/models/boosted.py, src/ohae/models/combined.py, src/ohae/models/encoder.py,
        src/ohae/models/inference.py, src/ohae/models/loading.py, src/ohae/models/network.py, src/ohae/models/ngram.py,
        src/ohae/models/protocol.py, src/ohae/models/saved.py, src/ohae/models/scores.py, src/ohae/models/settings.py,
        src/ohae/models/tokens.py, src/ohae/models/trees.py, src/ohae/settings.py, src/ohae/text/normalise.py]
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
      deps: [data/logits/members, data/models/members, data/comments/tasks, data/comments/provenance.json,
        data/note.txt, stages/common.py, stages/ensemble.py, src/ohae/corpora/records.py, src/ohae/corpora/tasks.py,
        src/ohae/ensemble/cross_validation.py, src/ohae/ensemble/exact_search.py, src/ohae/ensemble/f1.py,
        src/ohae/ensemble/fast_search.py, src/ohae/ensemble/folds.py, src/ohae/ensemble/grid_size.py,
        src/ohae/ensemble/label_distribution.py, src/ohae/ensemble/members.py, src/ohae/ensemble/methods.py,
        src/ohae/ensemble/selection.py, src/ohae/ensemble/settings.py, src/ohae/ensemble/weight_scorer.py,
        src/ohae/errors.py, src/ohae/files.py, src/ohae/models/boosted.py, src/ohae/models/combined.py,
        src/ohae/models/encoder.py, src/ohae/models/inference.py, src/ohae/models/loading.py,
        src/ohae/models/network.py, src/ohae/models/ngram.py, src/ohae/models/protocol.py, src/ohae/models/saved.py,
        src/ohae/models/scores.py, src/ohae/models/settings.py, src/ohae/models/tokens.py, src/ohae/models/trees.py,
        src/ohae/settings.py, src/ohae/text/normalise.py]
      params: [ensemble, members]
      outs: ["data/logits/ensembles/${key}", "data/models/ensembles/${key}"]
      metrics:
        - metrics/valid_tasks/${key}.json: {cache: false}

  ensemble_report:
    foreach: ${ensemble.tasks}
    do:
      cmd: python stages/ensemble_report.py ${key}
      deps: [data/logits/members, "data/logits/ensembles/${key}", data/comments/tasks, data/note.txt, stages/common.py,
        stages/ensemble_report.py, src/ohae/corpora/records.py, src/ohae/corpora/tasks.py,
        src/ohae/ensemble/diagnostics.py, src/ohae/ensemble/exact_search.py, src/ohae/ensemble/f1.py,
        src/ohae/ensemble/fast_search.py, src/ohae/ensemble/grid_size.py, src/ohae/ensemble/label_distribution.py,
        src/ohae/ensemble/members.py, src/ohae/ensemble/selection.py, src/ohae/ensemble/settings.py,
        src/ohae/ensemble/weight_scorer.py, src/ohae/errors.py, src/ohae/evaluation/intervals.py,
        src/ohae/evaluation/tasks.py, src/ohae/files.py, src/ohae/models/boosted.py, src/ohae/models/combined.py,
        src/ohae/models/encoder.py, src/ohae/models/inference.py, src/ohae/models/loading.py,
        src/ohae/models/network.py, src/ohae/models/ngram.py, src/ohae/models/protocol.py, src/ohae/models/saved.py,
        src/ohae/models/scores.py, src/ohae/models/settings.py, src/ohae/models/tokens.py, src/ohae/models/trees.py,
        src/ohae/report/ensemble_cells.py, src/ohae/report/ensemble_page.py, src/ohae/report/ensemble_paper.py,
        src/ohae/report/ensemble_plots.py, src/ohae/report/ensemble_results.py, src/ohae/report/ensemble_submission.py,
        src/ohae/report/figures.py, src/ohae/report/markdown.py, src/ohae/settings.py, src/ohae/text/normalise.py]
      params: [ensemble, bootstrap]
      outs:
        - data/submissions/${key}.csv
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
  - metrics/plots/training.png
