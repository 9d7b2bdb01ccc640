"""What Yun, Kang and Kim (2023) report: Kaggle F1 on BEEP!'s withheld test split."""

COLUMN = "Paper (withheld test split)"
CAVEAT = (
    "The paper's figures (Yun, Kang and Kim, 2023) are Kaggle F1 on the withheld test split, from other members. "
    "They cannot be compared with dev."
)

_F1 = {
    "gender": {"baseline": 0.6814, "best_single": 0.7416, "weighted": 0.7711},
    "bias": {"baseline": 0.6326, "best_single": 0.6955, "weighted": 0.7139, "label_distribution_hand_set": 0.7166},
    "hate": {"baseline": 0.5255, "best_single": 0.6431, "weighted": 0.6524, "label_distribution_hand_set": 0.6574},
}


def paper_f1(task: str, method: str) -> float | None:
    return _F1[task].get(method)


def paper_cell(task: str, method: str) -> str | None:
    """With the paper's four decimals."""
    f1 = paper_f1(task, method)
    return None if f1 is None else f"{f1:.4f}"
