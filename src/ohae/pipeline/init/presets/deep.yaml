# Larger encoders for the ensembles: all of MiniLM, and XLM-R base and multilingual BERT beside it.
encoders.xlmr12:
  checkpoint: FacebookAI/xlm-roberta-base@e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
  layers: 12
  latin_pieces: 8000
encoders.minilm12:
  checkpoint: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42
  layers: 12
  latin_pieces: 8000
encoders.mbert2:
  checkpoint: google-bert/bert-base-multilingual-cased@3f076fdb1ab68d5b2880cb87a0886f315b8146f8
  layers: 2
  latin_pieces: 8000
members.encoders.minilm.encoder: minilm12
members.encoders.minilm.learning_rate: 0.0001
members.encoders.mbert: {encoder: mbert2, tasks: [bias, hate, gender], pooling: mean, head: linear, dropout: 0.1,
  frozen: false, oversample: false, balanced: true, epochs: 2, batch_size: 32, learning_rate: 0.0002,
  embedding_factor: 10, validate_every: 150}
members.encoders.xlmr: {encoder: xlmr12, tasks: [bias, hate, gender], pooling: mean, head: linear, dropout: 0.1,
  frozen: false, oversample: false, balanced: true, epochs: 2, batch_size: 32, learning_rate: 0.00004,
  embedding_factor: 10, validate_every: 150}
members.graded: # As in `cpu`, for a project from before 0.3.
  graded:
    start:
      recipe:
        graded: {presumed_weight: 0, weights: {petitions: 0}}
      model:
        people: {kmhas: 0.5, kodoli: 0.5, curse: 0.5, kosbi: 0.25}
    grades_from: [beep_unlabelled, kmhas, kote, curse]
    head: {shortest: 2, longest: 5, min_texts: 3, inverse_penalty: 0.7, balanced: false, score_scale: 0.1, balance: 0.67}
ensemble.search: fast
ensemble.tasks.gender.members: [xlmr, minilm, mbert, minilm_xgb, ngram, graded]
ensemble.tasks.bias.members: [xlmr, minilm, mbert, minilm_xgb, ngram, graded]
ensemble.tasks.hate.members: [xlmr, minilm, mbert, minilm_xgb, ngram, graded]
