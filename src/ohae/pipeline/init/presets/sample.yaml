# A first look without the corpora, on the model-written sentences in data/sample.
note: "SAMPLE: a few hundred model-written sentences. These figures mean nothing."
sources.published: {}
sources.files:
  comments: {use: labelled, path: data/sample/comments.tsv, tags: {gender: gender, bias: bias, hate: hate}}
  moods: {use: sentiment, path: data/sample/comments.tsv, tags: {sentiment: sentiment}}
  elsewhere: {use: challenge, path: data/sample/challenge.tsv, label: label, hate: [hate], not_hate: [fine]}
  ugt: {use: augmentation, path: data/sample/reviews.txt}
  formal: {use: augmentation, path: data/sample/formal.txt}
  news_lines: {use: news, path: data/sample/news.txt}
  petition_lines: {use: petition, path: data/sample/petition.txt}
  chat_lines: {use: conversation, path: data/sample/conversation.txt}
sources.pages:
  news_pages: {kind: naver, use: news, path: data/sample/pages/news}
  petition_pages: {kind: petitions, use: petition, path: data/sample/pages/petition}
prepare.valid_share: 0.2
prepare.dev_share: 0.2
augment.pools: {ugt: 40, formal: 40, mined: 40}
encoders:
  minilm2:
    checkpoint: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42
    layers: 2
    latin_pieces: 8000
train.encoder: minilm2
train.batch_size: 16
train.validate_every: 6
variants:
  baseline: {augment: []}
  soc_pmi: {soc: {keywords: pmi, alpha: 0.1, occurrences: 4}}
release.blend.shares: [0.5]
release.packaged:
  recipe: {graded: {}, written: {fills: 1}, join: {amount: 100}}
  model: {wide_rows: 100000, rows: 20000, dimension: 16, channels: 16, epochs: 1}
trials.left_out: {domains: [news], steps: [written], same_data: {outputs: [hate, toxic], graded: {}}}
bootstrap.resamples: 200
explain.samples: 2
explain.occurrences: 2
audit.swap_rows: 100
audit.trigger_rows: 100
audit.explanation_rows: 200
members.encoders:
  minilm: {encoder: minilm2, tasks: [bias, hate, gender], pooling: mean, head: linear, dropout: 0.1, epochs: 3,
    batch_size: 16, learning_rate: 0.0003, embedding_factor: 10, validate_every: 12}
members.boosted: {}
members.graded:
  graded:
    start:
      recipe: {written: {fills: 1}}
      model: {wide_rows: 100000, rows: 20000, dimension: 16, channels: 16, epochs: 1}
    head: {shortest: 2, longest: 5, min_texts: 3, inverse_penalty: 0.7, balanced: false, score_scale: 0.1, balance: 0.67}
ensemble.tasks.gender.members: [minilm, ngram, graded]
ensemble.tasks.bias.members: [minilm, ngram, graded]
ensemble.tasks.hate.members: [minilm, ngram, graded]
comparisons.rows:
  frozen: {reference: minilm, change: {frozen: true}}
comparisons.seeds: [1]
