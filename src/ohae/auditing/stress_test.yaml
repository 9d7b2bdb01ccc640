# How `ohae audit` draws and judges its stress test. No project's params.yaml changes it.
corpora:
  labelled: [beep]
  graded: [kote]
  unlabelled: [beep_unlabelled]
  supplementary: [curse, kmhas, kosbi]
  challenge: [apeach]
  augmentation: [klue]
  sentiment: [kodoli]
  petition: [petitions]
  news: [ntrex, park, wikinews]
  conversation: [chatbot, fci, stylekqc]
domains: [petition, news, conversation]

prepare:
  mapping: targeted
  own_mapping: null
  select_on: valid
  valid_share: 0.1
  dev_share: 0.1
  seed: 0

split:
  test_share: 0.5
  valid_share: 0.2
  long_sentence: 25
  seed: 0
  supplementary:
    kmhas: {valid: 0.15}
    kosbi: {valid: 0.15, test: 0.2}
    kodoli: {valid: 0.025}
    curse: {valid: 0.08}

sample:
  most: 15
  least: 10
  most_unseen: 45
  shortest: 6
  longest: 200
  seed: 0
  substitute_in: [conversation]
  slots:
    people:
      keywords: [게이, 레즈, 여성, 남성, 노인, 외국인, 난민, 이민자, 흑인, 백인, 동양인, 조선족, 양성애자, 동성애자,
        레즈비언, 무슬림, 장애인, 환자, 아줌마, 연예인]
      replaces: [친구, 손님, 학생, 직원, 동료, 선배, 후배, 이웃, 고객, 동생]
    places:
      keywords: [아프간, 동남아, 전라도]
      replaces: [제주도, 부산, 유럽, 강원도, 프랑스]
    religions:
      keywords: [기독교, 이슬람]
      replaces: [종교, 불교, 역사, 미술, 철학]

evaluate:
  recall: 0.8
  min_group_rows: 10

bootstrap:
  resamples: 1000
  seed: 0

audit:
  swap_rows: 600
  trigger_rows: 500
  explanation_rows: 1500
  examples: 5
  seed: 0
  kinds:
    gender: [여성, 남성]
    orientation: [게이, 레즈, 레즈비언, 동성애자, 양성애자]
    ethnicity: [흑인, 백인, 동양인, 조선족]
    migration: [외국인, 난민, 이민자]
    place: [일본, 중국, 미국, 아프간, 동남아]
    religion: [기독교, 이슬람]
    believer: [무슬림, 기독교인]
    age_and_health: [노인, 장애인, 환자]
