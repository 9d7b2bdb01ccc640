# The `cpu` preset. docs/reference/parameters.md explains every key; `ohae preset NAME` switches preset.
note: ""

sources:
  published:
    beep: {use: labelled}
    beep_unlabelled: {use: unlabelled}
    kmhas: {use: supplementary}
    kosbi: {use: supplementary}
    curse: {use: supplementary}
    apeach: {use: challenge}
    klue: {use: augmentation}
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
  files: {}
  sites: {}
  pages: {}

scrape:
  user_agent: ohae/0.3 (research on hate-speech classifiers)
  delay_seconds: 1.0
  timeout_seconds: 30.0
  retries: 5
  backoff_seconds: 2.0
  max_redirects: 5
  max_bytes: 10000000

prepare:
  mapping: targeted
  own_mapping: null
  select_on: valid
  valid_share: 0.1
  dev_share: 0.1
  seed: 0

domains:
  petition: {max_documents: null}
  news: {max_documents: null}
  conversation: {max_documents: null}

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
    kote: {valid: 0.5}

keywords:
  identity: [게이, 레즈, 여성, 남성, 일본, 중국, 탈북, 미국, 노인, 외국인, 난민, 이민자, 흑인, 백인, 동양인, 조선족,
    아프간, 동남아, 양성애자, 동성애자, 레즈비언, 기독교, 무슬림, 이슬람, 장애인, 환자]
  unseen: [베트남, 필리핀, 러시아, 몽골, 아랍, 아프리카, 경상도, 불교, 천주교, 유학생, 교포, 미혼모, 임산부, 노숙자, 할머니,
    아저씨, 비정규직]
  pmi:
    use: published
    smoothing: 10
    top: 30
    derogatory: [ㅉㅉ, 놈, 빠]
  exceptions:
    게이: {exclude: [게이머, 게이트, 게이츠, 게이션, 세르게이]}
    레즈: {exclude: [레즈비언, 페레즈, 바레즈]}
    일본: {include: [일본군]}
    탈북: {include: [탈북]}
    난민: {include: [난민법]}
    여자: {exclude: [참여자, 기여자, 증여자, 수여자]}
    한남: {include: [한남충], exclude: [한남동, 한남대, 한남역, 권한남용]}
    나이: {exclude: [사나이, 나이지리아]}
    쿵쾅: {include: [쿵쾅]}
    문: {exclude: [문의]}
    한국: {exclude: [한국당]}

sample:
  most: 15
  least: 10
  most_unseen: 45
  shortest: 6
  longest: 200
  seed: 0
  posts_from: [kote, nsmc, kmhas]
  substitute_in: [petition, news, conversation, posts]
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
    public:
      keywords: [게이, 레즈, 난민, 이민자, 흑인, 백인, 동양인, 조선족, 양성애자, 레즈비언, 무슬림, 장애인, 탈북자]
      replaces: [주민, 시민, 청년, 승객, 관광객, 유권자, 노동자, 참가자, 관객, 팬]
    faiths:
      keywords: [기독교, 이슬람]
      replaces: [교회, 전통, 예술, 문학]
    audiences:
      keywords: [레즈, 양성애자, 조선족]
      replaces: [시청자, 독자, 이용자, 소비자]
    countries:
      keywords: [아프간]
      replaces: [이탈리아, 스페인, 독일, 영국]

describe:
  rows: 236
  sentiment_checkpoint: null

mine:
  flagged_from: 0.3
  harmless_below: 0.5

augment:
  pools: {ugt: 844, formal: 844, mined: 2400}
  reviews_from: [nsmc]
  seed: 0

sampler:
  vocabulary: 3000
  width: 128
  epochs: 2
  batch_size: 32
  learning_rate: 0.005
  seed: 0

contexts:
  neighbours: 5
  samples: 5
  seed: 0

encoders:
  minilm2:
    checkpoint: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42
    layers: 2
    latin_pieces: 8000
  minilm4:
    checkpoint: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42
    layers: 4
    latin_pieces: 8000

launcher: python

train:
  encoder: minilm2
  pooling: mean
  head: linear
  dropout: 0.1
  max_tokens: 128
  epochs: 2
  batch_size: 32
  learning_rate: 0.0003
  embedding_factor: 10
  weight_decay: 0.01
  schedule: linear
  warmup: 0.1
  clip: 1.0
  group_by_length: true
  validate_every: 100
  select_by: auc

seeds: [0]

variants:
  baseline: {augment: []}
  aug_ugt: {augment: [ugt]}
  aug_formal: {augment: [formal]}
  soc_id: {soc: {keywords: identity, alpha: 0.1, occurrences: 4}}
  soc_pmi: {soc: {keywords: pmi, alpha: 0.1, occurrences: 4}}

ngram: {shortest: 2, longest: 6, min_texts: 2, inverse_penalty: 4, balanced: true}

restyled:
  endings: {polite: 라고 생각합니다., unseen_polite: 라는 게 제 의견이에요., full_stop: .}

release:
  rule: {worst_group_recall: 0.25, contrast_accuracy: 0.25, worst_restyled_recall: 0.1, mean_auc: 2, behaviours_mean: 0.25,
    worst_fpr_at_recall: -0.25, traffic_recall: 0.5}
  blend: {shares: [], least_gain: 0.02}
  calibration: platt
  threshold: traffic
  flagged: 0.025
  hidden: 0.002
  least_threshold: 0.15
  packaged:
    recipe:
      graded:
        weights: {beep: 2, kote: 2.5, kmhas: 2, beep_unlabelled: 1.3}
        presumed_weight: 0.3
        mention_weight: 9
        margin: 1
      swap_in:
        amounts: {news: 1000, conversation: 2500}
        slots:
          people:
            keywords: [게이, 여성, 남성, 노인, 외국인, 난민, 이민자, 흑인, 백인, 조선족, 동성애자, 무슬림, 장애인, 아줌마, 여자, 남자]
            replaces: [사람, 친구, 엄마, 아빠, 동생, 가족, 부모님, 학생, 손님, 직원, 주민, 시민, 국민, 선수, 관계자]
      written:
        fills: 2
        weights: {frames: 0.5, look_alikes: 2, near_misses: 3, mentions: 3, counter_speech: 2, stance: 1.5, insults: 1.5,
          latin: 1.5, threats: 0.6, sexual: 0.6, self_harm: 0.6, distress: 0.6, menace: 0.6, harassment: 0.6, forums: 0.4,
          reactions: 0.4, stereotypes: 0.8, public_life: 0.8, public_threats: 0.8, warning_signs: 0.6, rebuttals: 1.5}
      swap_groups: {amount: 1500}
      disguise: {abusive: 9000, harmless: 7000}
      restyle:
        endings: [., 요., 입니다., 라고 생각합니다., 라고 봅니다., 인 것 같습니다., 라고 합니다., 라고 느꼈어요.,
          라는 말씀을 드리고 싶네요.]
        ending_share: 0.2
        inside_share: 0.25
      join: {amount: 4000}
    model:
      epochs: 4
      dropout: 0.4
      people: {beep: 2.5, kmhas: 0.8, kodoli: 0.5, curse: 0.5, kosbi: 0.25}

compared:
  korcen: {function: "korcen.korcen:check"}

evaluate:
  recall: 0.8
  kmhas_draw: 4000
  traffic: {draw: 1000}
  min_group_rows: 10

bootstrap:
  resamples: 1000
  seed: 0

explain:
  neighbours: 10
  samples: 5
  seed: 0
  occurrences: 5
  caption: A model-written sentence.
  sentences:
    identity_term: 그 여성은 또 지각했다
    neutral_noun: 그 학생은 또 지각했다
    keyword_outside_identity: 아줌마가 길을 알려 줬다
    true_positive: 여자는 운전하면 안 된다
    harmless_kungkwang: 심장이 쿵쾅 뛰었다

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

members:
  encoders:
    minilm:
      encoder: minilm4
      tasks: [bias, hate, gender]
      pooling: mean
      head: linear
      dropout: 0.1
      frozen: false
      oversample: false
      balanced: true
      epochs: 2
      batch_size: 32
      learning_rate: 0.0002
      embedding_factor: 10
      validate_every: 150
  boosted:
    minilm_xgb: {member: minilm, trees: 100, depth: 4, learning_rate: 0.1, column_share: 0.3}
  ngrams:
    ngram: {shortest: 2, longest: 6, min_texts: 2, inverse_penalty: 4, balanced: true}
  graded:
    graded:
      start:
        recipe:
          graded: {presumed_weight: 0, weights: {petitions: 0}}
        model:
          people: {kmhas: 0.5, kodoli: 0.5, curse: 0.5, kosbi: 0.25}
      grades_from: [beep_unlabelled, kmhas, kote, curse]
      head: {shortest: 2, longest: 5, min_texts: 3, inverse_penalty: 0.7, balanced: false, score_scale: 0.1, balance: 0.67}

ensemble:
  average: probabilities
  search: exact
  steps: 100
  folds: 5
  repeats: 3
  seed: 0
  smoothing: 1
  strengths: [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]
  tasks:
    gender:
      members: [minilm, minilm_xgb, ngram, graded]
    bias:
      members: [minilm, minilm_xgb, ngram, graded]
      informed_by: gender
      cells: # A comment has gender bias exactly when its bias is "gender".
        "false": {gender: 0.5}
        "true": {none: 0.5, others: 0.5}
    hate:
      members: [minilm, minilm_xgb, ngram, graded]
      informed_by: bias
      cells: # Biased comments are seldom harmless, and unbiased ones seldom hate.
        none: {hate: 0.5}
        gender: {none: 0.5}
        others: {none: 0.5}

comparisons:
  rows:
    frozen: {reference: minilm, change: {frozen: true}}
    frozen_high_rate: {reference: frozen, change: {learning_rate: 0.005}}
    two_layer: {reference: frozen_high_rate, change: {head: two_layer}}
    unbalanced: {reference: frozen_high_rate, change: {balanced: false}}
    oversampled: {reference: unbalanced, change: {oversample: true}}
  seeds: [1, 2]

trials:
  train: {epochs: 1}
  methods:
    plain: {}
    pairing: {pairing: {keywords: pmi, alpha: 0.5}}
    reweigh: {reweigh: {keywords: pmi}}
    ear: {ear: {alpha: 0.01}}
    auxiliary: {auxiliary: {tags: [hate, bias, offensive], extra_rows: 3000}}
    mined_restyle:
      augment: [mined]
      restyle: {endings: [., 입니다., 라고 생각합니다.], ending_share: 0.4, inside_share: 0.2}
    swap_in:
      swap_in:
        amounts: {conversation: 1200}
        slots:
          people:
            keywords: [게이, 여성, 남성, 노인, 외국인, 난민, 흑인, 조선족, 장애인, 아줌마, 여자, 남자]
            replaces: [사람, 친구, 엄마, 아빠, 동생, 가족, 부모님, 학생, 손님, 직원]
  amounts: {pools: [formal, mined], percents: [10, 30, 100]}
  seeds: [1, 2]
  left_out:
    sources: [beep_unlabelled, kmhas, kodoli, kosbi, curse, kote, nsmc, klue]
    domains: [petition, news, conversation]
    steps: [written, swap_groups, disguise, restyle, join]
    model: {epochs: 1}
    same_data: {outputs: [hate, toxic], graded: {presumed_weight: 0}, train: {epochs: 1, batch_size: 64, validate_every: 600}}
