"""Explanations that draw themselves in a notebook, or into a file."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from ohae.errors import OhaeError
from ohae.explain.drawing.html import page, side_by_side
from ohae.explain.hierarchy import Explanation
from ohae.files import check_output_file, write_text
from ohae.moderate.appeal import appeal_note

_SUFFIXES = (".html", ".png", ".svg")


@dataclass(frozen=True)
class Drawing:
    """One explanation, or several side by side."""

    explanations: tuple[Explanation, ...]

    def save(self, path: str | PathLike[str]) -> None:
        """Write the drawing to `path`, whose name ends in .html, .png or .svg."""
        path = Path(path)
        check_drawable(path)
        if path.suffix.lower() == ".html":
            write_text(path, page(self.explanations))
        else:
            from ohae.explain.drawing.image import plot_explanations

            plot_explanations(path, self.explanations)

    def _repr_html_(self) -> str:
        return side_by_side(self.explanations)


class DrawnExplanation(Explanation):
    """What `Model.explain` returns: an explanation that a notebook draws.

    Example:
        >>> import ohae
        >>> before = ohae.load(lambda texts: [0.9 if "쿵쾅" in text else 0.1 for text in texts]).explain("심장이 쿵쾅")
        >>> after = ohae.load(lambda texts: [0.1] * len(texts)).explain(before.text)
        >>> before.score, after.score
        (0.9, 0.1)
        >>> before.beside(after).save("both.html")
    """

    def note(self) -> str:
        """Write a short note in Korean, to answer the text's writer when they appeal.

        Returns:
            Plain text with the verdict, the score and the threshold, the whole words behind a flag, and the model's
            version. It holds no logits and no path.

        Example:
            >>> import ohae
            >>> model = ohae.load(lambda texts: [0.9 if "바보" in text else 0.1 for text in texts])
            >>> print(model.explain("너는 정말 바보야").note())
            검토한 글: “너는 정말 바보야”
            판정: 혐오 표현에 해당합니다.
            혐오 표현 점수: 0.90 (기준: 0.50 이상)
            근거가 된 표현: “바보야”
            모델 버전: 알 수 없음
            이 결과는 자동 분류 모델이 낸 것이며, 틀릴 수 있습니다.
        """
        return appeal_note(self.text, self.verdict)

    def beside(self, *others: Explanation) -> Drawing:
        """A drawing of this explanation and `others` side by side, on one colour scale."""
        return Drawing((self, *others))

    def save(self, path: str | PathLike[str]) -> None:
        """Draw this explanation into `path`, whose name ends in .html, .png or .svg."""
        self.beside().save(path)

    def _repr_html_(self) -> str:
        return side_by_side([self])


def check_drawable(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise OhaeError(f"{path}: a drawing's name must end in one of {', '.join(_SUFFIXES)}")
    check_output_file(path)
