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
release.blend.linear.weights: {comments: 2, kmhas: 2, written: 1.25}
encoders.minilm12: (absent)
encoders.mbert2: (absent)
members: {encoders: {}, boosted: {}, ngrams: {}}
ensemble.tasks: {}
comparisons.rows: {}
