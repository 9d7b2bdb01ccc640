# Your own labelled comments in place of BEEP!. With one label, the ensemble paper's stages drop out.
sources.published:
  kmhas: {use: supplementary}
  kosbi: {use: supplementary}
  curse: {use: supplementary}
  apeach: {use: challenge}
  klue: {use: augmentation}
  kodoli: {use: sentiment}
  petitions: {use: petition}
  wikinews: {use: news}
  park: {use: news}
  ntrex: {use: news}
  fci: {use: conversation}
  chatbot: {use: conversation}
  stylekqc: {use: conversation}
sources.files:
  comments:
    use: labelled
    path: data/own/comments.xlsx
    text: text
    label: label
    hate: [hate]
    not_hate: [ok]
keywords.pmi.use: computed
encoders:
  minilm2:
    checkpoint: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42
    layers: 2
    latin_pieces: 8000
  minilm4:
    checkpoint: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42
    layers: 4
    latin_pieces: 8000
  xlmr4:
    checkpoint: FacebookAI/xlm-roberta-base@e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
    layers: 4
    latin_pieces: 8000
members: {encoders: {}, boosted: {}, ngrams: {}}
ensemble.tasks: {}
comparisons.rows: {}
