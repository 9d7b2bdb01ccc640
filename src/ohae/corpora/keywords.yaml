# The keywords of `ohae audit` and of fine-tuning. A project's own are in its params.yaml.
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
