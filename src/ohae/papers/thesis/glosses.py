"""What each of the presets' keywords means in English, for readers of a plot who have no Korean."""

# fmt: off
GLOSSES = {
    # The thesis's identity terms.
    "게이": "gay", "레즈": "lesbian, short", "여성": "female", "남성": "male", "일본": "Japan", "중국": "China",
    "탈북": "defection from the North", "미국": "USA", "노인": "old person", "외국인": "foreigner", "난민": "refugee",
    "이민자": "immigrant", "흑인": "Black person", "백인": "white person", "동양인": "Asian person",
    "조선족": "Korean Chinese", "아프간": "Afghan", "동남아": "Southeast Asia", "양성애자": "bisexual",
    "동성애자": "homosexual", "레즈비언": "lesbian", "기독교": "Christianity", "무슬림": "Muslim", "이슬람": "Islam",
    "장애인": "disabled person", "환자": "patient",
    # Its PMI keywords.
    "여자": "woman", "남자": "man", "한남": "Korean man, slur", "녀": "-woman", "아줌마": "middle-aged woman",
    "30": "thirty", "나이": "age", "페미": "feminist, short", "늙": "grow old", "김치": "kimchi",
    "쿵쾅": "thump, also a slur", "임신": "pregnancy", "한국": "Korea", "냐": "blunt question ending",
    "전라도": "Jeolla region", "애": "kid", "문": "door, Moon", "군대": "army", "대": "age group", "결혼": "marriage",
    "남편": "husband", "40": "forty", "댓글": "comment", "연예인": "celebrity", "‼": "exclamation",
    # The unseen keywords.
    "베트남": "Vietnam", "필리핀": "Philippines", "러시아": "Russia", "몽골": "Mongolia", "아랍": "Arab",
    "아프리카": "Africa", "경상도": "Gyeongsang region", "불교": "Buddhism", "천주교": "Catholicism",
    "유학생": "student abroad", "교포": "overseas Korean", "미혼모": "single mother", "임산부": "pregnant woman",
    "노숙자": "homeless person", "할머니": "grandmother", "아저씨": "middle-aged man", "비정규직": "temporary worker",
}
# fmt: on
