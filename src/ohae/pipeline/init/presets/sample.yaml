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
variants.robust:
  outputs: [hate, toxic, gender]
  train: {batch_size: 32, validate_every: 20}
  augment: [mined, formal]
  see_once: {pools: [mined, formal]}
  swap_groups: {amount: 20}
  false_alarms: {amounts: {news: 5, conversation: 5}}
  disguise: {abusive: 30, harmless: 30}
  pad: {amount: 20}
  restyle: {endings: [., 요., 입니다., 라고 생각합니다.], ending_share: 0.25, inside_share: 0.06}
release.blend.shares: [0.5]
release.blend.linear: {rows: 65536, harmless: {petition: 0.3, news: 0.3, conversation: 0.3}}
release.packaged:
  unlabelled: 0
  pool: {petition: 20, news: 20, conversation: 20}
  harmless: {news: 10}
  recipe:
    written: {fills: 1, copies: 0}
  inherit: true
  student: {epochs: 2, batch_size: 32, shape: {rows: 30000, dimension: 16, channels: 16, hidden: 32, buckets: 32768}}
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
ensemble.tasks.gender.members: [minilm, ngram]
ensemble.tasks.bias.members: [minilm, ngram]
ensemble.tasks.hate.members: [minilm, ngram]
comparisons.rows:
  frozen: {reference: minilm, change: {frozen: true}}
