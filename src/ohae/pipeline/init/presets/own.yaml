# Your own labelled comments in place of BEEP!. With one label, the ensemble paper's stages drop out.
sources.published:
  kmhas: {use: supplementary}
  kosbi: {use: supplementary}
  curse: {use: supplementary}
  apeach: {use: challenge}
  klue: {use: augmentation}
  beep_unlabelled: {use: unlabelled}
  kodoli: {use: sentiment}
  kote: {use: traffic}
  nsmc: {use: traffic}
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
members: {encoders: {}, boosted: {}, ngrams: {}, graded: {}}
ensemble.tasks: {}
comparisons: {rows: {}}
