# All twelve layers of XLM-R base, as a further member of every ensemble.
encoders.xlmr12:
  checkpoint: FacebookAI/xlm-roberta-base@e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
  layers: 12
  latin_pieces: 8000
members.encoders.xlmr: {encoder: xlmr12, tasks: [bias, hate, gender], pooling: mean, head: linear, dropout: 0.1,
  frozen: false, oversample: false, balanced: true, epochs: 2, batch_size: 32, learning_rate: 0.00004,
  embedding_factor: 10, validate_every: 150}
ensemble.tasks.gender.members: [xlmr, minilm, mbert, minilm_xgb, ngram]
ensemble.tasks.bias.members: [xlmr, minilm, mbert, minilm_xgb, ngram]
ensemble.tasks.hate.members: [xlmr, minilm, mbert, minilm_xgb, ngram]
