# Both papers' checkpoints and settings, for a GPU.
sources.published.klue: {use: augmentation, complete: true}
sources.published.petitions: {use: petition, complete: true}
domains.petition.max_documents: 20000
prepare.select_on: dev
sample.most: 6
sample.least: 4
augment.reviews_from: []
describe.sentiment_checkpoint: monologg/koelectra-small-finetuned-nsmc
encoders:
  klue_bert: {checkpoint: klue/bert-base}
  kobert: {checkpoint: skt/kobert-base-v1, tokenizer: sentencepiece}
  soongsil: {checkpoint: jason9693/soongsil-bert-base}
  klue_roberta: {checkpoint: klue/roberta-base}
  kcelectra: {checkpoint: beomi/KcELECTRA-base@v2021}
train:
  encoder: klue_bert
  pooling: cls
  head: linear
  dropout: 0.1
  max_tokens: 128
  epochs: 5
  batch_size: 64
  learning_rate: 0.00001
  embedding_factor: 1
  weight_decay: 0
  schedule: halve_on_drop
  warmup: 0
  clip: null
  group_by_length: false
  validate_every: 200
  select_by: f1
variants:
  baseline: {augment: []}
  aug_ugt: {augment: [ugt]}
  aug_formal: {augment: [formal]}
  soc_id: {soc: {keywords: identity, alpha: 0.1, occurrences: null}}
  soc_pmi: {soc: {keywords: pmi, alpha: 0.1, occurrences: null}}
evaluate.kmhas_draw: null
explain.samples: 10
explain.occurrences: 50
members.encoders:
  kobert_gender: {encoder: kobert, tasks: [gender], pooling: cls, head: two_layer, dropout: 0.1,
    frozen: false, oversample: true, epochs: 5, batch_size: 16, learning_rate: 0.00001, group_by_length: false}
  soongsil_gender: {encoder: soongsil, tasks: [gender], pooling: cls, head: two_layer, dropout: 0.1,
    frozen: false, oversample: true, epochs: 5, batch_size: 16, learning_rate: 0.00001, group_by_length: false}
  klue_roberta_gender: {encoder: klue_roberta, tasks: [gender], pooling: cls, head: two_layer, dropout: 0.1,
    frozen: false, oversample: true, epochs: 5, batch_size: 16, learning_rate: 0.00001, group_by_length: false}
  kcelectra_gender: {encoder: kcelectra, tasks: [gender], pooling: cls, head: two_layer, dropout: 0.1,
    frozen: false, oversample: true, epochs: 5, batch_size: 16, learning_rate: 0.00001, group_by_length: false}
  kobert_bias: {encoder: kobert, tasks: [bias], pooling: cls, head: two_layer, dropout: 0.1,
    frozen: false, oversample: true, epochs: 5, batch_size: 16, learning_rate: 0.00001, group_by_length: false}
  soongsil_bias: {encoder: soongsil, tasks: [bias], pooling: cls, head: two_layer, dropout: 0.1,
    frozen: false, oversample: true, epochs: 5, batch_size: 16, learning_rate: 0.00001, group_by_length: false}
  klue_roberta_bias: {encoder: klue_roberta, tasks: [bias], pooling: cls, head: two_layer, dropout: 0.1,
    frozen: false, oversample: true, epochs: 5, batch_size: 16, learning_rate: 0.00001, group_by_length: false}
  kcelectra_bias: {encoder: kcelectra, tasks: [bias], pooling: cls, head: two_layer, dropout: 0.1,
    frozen: false, oversample: true, epochs: 5, batch_size: 16, learning_rate: 0.00001, group_by_length: false}
  kobert_hate: {encoder: kobert, tasks: [hate], pooling: cls, head: two_layer, dropout: 0.1,
    frozen: false, oversample: true, epochs: 5, batch_size: 16, learning_rate: 0.00001, group_by_length: false}
  soongsil_hate: {encoder: soongsil, tasks: [hate], pooling: cls, head: two_layer, dropout: 0.1,
    frozen: false, oversample: true, epochs: 5, batch_size: 16, learning_rate: 0.00001, group_by_length: false}
  klue_roberta_hate: {encoder: klue_roberta, tasks: [hate], pooling: cls, head: two_layer, dropout: 0.1,
    frozen: false, oversample: true, epochs: 5, batch_size: 16, learning_rate: 0.00001, group_by_length: false}
  kcelectra_hate: {encoder: kcelectra, tasks: [hate], pooling: cls, head: two_layer, dropout: 0.1,
    frozen: false, oversample: true, epochs: 5, batch_size: 16, learning_rate: 0.00001, group_by_length: false}
members.boosted:
  xgb_gender: {member: kcelectra_gender, trees: 100, depth: 6, learning_rate: 0.3, column_share: 1}
  xgb_bias: {member: kcelectra_bias, trees: 100, depth: 6, learning_rate: 0.3, column_share: 1}
  xgb_hate: {member: kcelectra_hate, trees: 100, depth: 6, learning_rate: 0.3, column_share: 1}
members.ngrams: {}
members.graded: {}
ensemble.average: logits
ensemble.tasks.gender.members: [kobert_gender, soongsil_gender, klue_roberta_gender, kcelectra_gender, xgb_gender]
ensemble.tasks.bias.members: [kobert_bias, soongsil_bias, klue_roberta_bias, kcelectra_bias, xgb_bias]
ensemble.tasks.hate.members: [kobert_hate, soongsil_hate, klue_roberta_hate, kcelectra_hate, xgb_hate]
comparisons.rows:
  one_layer: {reference: kcelectra_hate, change: {head: linear}}
  frozen: {reference: kcelectra_hate, change: {frozen: true}}
  not_oversampled: {reference: kcelectra_bias, change: {oversample: false}}
comparisons.seeds: []
trials.train: {}
