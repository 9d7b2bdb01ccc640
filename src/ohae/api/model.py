"""`ohae.load`, and the model that it returns."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ohae.errors import OhaeError
from ohae.missing_library import explaining_missing_library
from ohae.models.detector import Detector, ModelSource, open_detector
from ohae.moderate.prediction import Prediction, in_batches, predict
from ohae.threads import limit_threads

if TYPE_CHECKING:
    from ohae.explain.drawing import DrawnExplanation
    from ohae.moderate.policy import Policy
    from ohae.tables import Format


class Model:
    """A classifier that is ready to use. `ohae.load` makes one.

    Example:
        >>> import ohae
        >>> def word_filter(texts):
        ...     return [0.9 if "바보" in text else 0.1 for text in texts]
        >>> model = ohae.load(word_filter)
        >>> model.name, model.threshold, model.thresholds
        ('word_filter', 0.5, {'hate': 0.5})
    """

    def __init__(self, detector: Detector, policy: "Policy | None" = None, surface: str | None = None) -> None:
        self._own, self._policy = detector, policy
        self._surfaces = policy.apply(detector) if policy else {}
        self._surface = surface
        if surface is not None:
            self._on(surface)

    @property
    def _detector(self) -> Detector:
        return self._on(None)

    def _on(self, surface: str | None) -> Detector:
        surface = self._surface if surface is None else surface
        if self._policy:
            return self._surfaces[self._policy.choose(surface)]
        if surface is not None:
            raise OhaeError(f"the surface {surface!r} is a section of a policy file, but no policy was given")
        return self._own

    def __repr__(self) -> str:
        about = f"surfaces {', '.join(self.surfaces)}" if self._policy else f"threshold {self.threshold}"
        return f"<ohae.Model {self.name!r}, {about}>"

    @property
    def name(self) -> str:
        """The folder or Hugging Face name that it was loaded from, the function's name, or "packaged"."""
        return self._own.name

    @property
    def surfaces(self) -> list[str]:
        """The names of its policy's sections. Empty if it has no policy."""
        return list(self._surfaces)

    def on(self, surface: str) -> "Model":
        """The same model under another surface of its policy. Nothing is loaded again.

        Args:
            surface: One of `Model.surfaces`.

        Returns:
            A `Model`.

        Raises:
            OhaeError: If the policy has no such surface.

        Example:
            >>> import ohae, pathlib
            >>> _ = pathlib.Path("policy.toml").write_text("chat.hate.review = 0.9\\nnames.hate.hide = 0.6")
            >>> model = ohae.load(lambda texts: [0.7] * len(texts), policy="policy.toml")
            >>> [model.on(surface).predict("흥")[0].action for surface in model.surfaces]
            ['keep', 'hide']
        """
        self._on(surface)
        chosen = copy(self)
        chosen._surface = surface
        return chosen

    @property
    def threshold(self) -> float:
        """The lowest score that is flagged, for `hate` or for the output that `task` chose."""
        return self._detector.threshold

    @property
    def thresholds(self) -> dict[str, float]:
        """The lowest score that is flagged, for each of the model's outputs by name."""
        return self._detector.thresholds

    def predict(
        self,
        texts: Iterable[str],
        *,
        threshold: float | None = None,
        spans: bool = False,
        mask: bool = False,
        surface: str | None = None,
    ) -> list[Prediction]:
        """Score texts on all the model's outputs.

        Args:
            texts: Strings, such as a list or one column of a data frame. A lone string counts as one text.
            threshold: Replaces `Model.threshold` for this call. The other outputs keep their own.
            spans: Find the phrases behind each flag.
            mask: Find them, and also give each text with those phrases hidden by asterisks.
            surface: The policy's surface for this call.

        Returns:
            A `Prediction` for each text, in order. An empty text has no score and no label.

        Raises:
            OhaeError: If a text is not a string, or the model gives a score that is not finite.

        Example:
            >>> import ohae
            >>> model = ohae.load(lambda texts: [0.9 if "바보" in text else 0.1 for text in texts])
            >>> [(row.score, row.label) for row in model.predict(["너는 바보", "안녕", ""])]
            [(0.9, 'hate'), (0.1, 'not_hate'), (None, None)]
            >>> model.predict(["너는 바보"], threshold=0.95)[0].flags
            []
            >>> model.predict(["너는 정말 바보야!"], mask=True)[0].masked
            '너는 정말 ***!'
        """
        detector = self._on(surface).at(threshold)
        predictions = []
        for batch in in_batches(_as_texts(texts), lambda text: len(str(text))):
            scored = predict(detector, batch)
            if spans or mask:
                from ohae.moderate.spans.flagged import with_spans

                scored = with_spans(detector, scored, mask)
            predictions += scored
        return predictions

    def appeal(self, text: str) -> str:
        """Write a short note in Korean, to answer the text's writer when they appeal.

        Args:
            text: The comment, of at most 10,000 characters.

        Returns:
            Plain text with the verdict, each flag's score and threshold, the words without which there would be no
            flag, the policy and the model's version. It holds no logits and no path.

        Raises:
            OhaeError: If the text is empty or too long.

        Example:
            >>> import ohae
            >>> model = ohae.load(lambda texts: [0.9 if "바보" in text else 0.1 for text in texts])
            >>> print(model.appeal("너는 정말 바보야"))
            검토한 글: “너는 정말 바보야”
            판정: 혐오 표현에 해당합니다.
            혐오 표현 점수: 0.90 (기준: 0.50 이상)
            근거가 된 표현: “바보야”
            모델 버전: 알 수 없음
            이 결과는 자동 분류 모델이 낸 것이며, 틀릴 수 있습니다.
        """
        from ohae.moderate.appeal import appeal_note, check_appealable, verdict_of

        check_appealable(text)
        return appeal_note(text, verdict_of(self._detector, text))

    @explaining_missing_library()
    def triage(
        self,
        file: str | PathLike[str],
        output: str | PathLike[str],
        *,
        column: str = "text",
        keep: Sequence[str] | None = None,
        sort: bool = False,
        only_flagged: bool = False,
        mask: bool = False,
        language: str = "en",
        threshold: float | None = None,
        encoding: str = "utf-8",
        sheet: str | None = None,
        format: "Format | None" = None,
    ) -> int:
        """Write a sheet for a moderator: a file's rows with their scores, flags and phrases, and a column of verdicts.

        Args:
            file: A table of comments, or a text per line.
            output: The sheet to write. Its name ends in .xlsx, .csv or .jsonl.
            column: The column of texts.
            keep: The other columns to carry through. The default is all of them.
            sort: Put the worst rows first.
            only_flagged: Leave out the rows whose action is `keep`.
            mask: Add a column of the texts with their phrases hidden.
            language: The language of the headings, "en" or "ko".
            threshold: Replaces `Model.threshold` for this call.
            encoding: The file's encoding, such as "cp949".
            sheet: A workbook's sheet.
            format: The file's format, if its extension does not say.

        Returns:
            The number of rows written.

        Raises:
            OhaeError: If the file cannot be read, or `output` cannot be written or would replace other work.

        Example:
            >>> import ohae, pathlib
            >>> _ = pathlib.Path("comments.txt").write_text("안녕\\n너는 바보\\n", encoding="utf-8")
            >>> model = ohae.load(lambda texts: [0.9 if "바보" in text else 0.1 for text in texts])
            >>> model.triage("comments.txt", "flagged.xlsx", only_flagged=True)
            1
        """
        from ohae.moderate.sheets.triage import write_triage

        counts = write_triage(
            self._detector.at(threshold),
            Path(file),
            Path(output),
            column=column,
            keep=[keep] if isinstance(keep, str) else keep,
            sort=sort,
            only_flagged=only_flagged,
            mask=mask,
            language=language,
            encoding=encoding,
            sheet=sheet,
            format=format,
        )
        return counts.written

    @explaining_missing_library()
    def rows_to_label(
        self,
        file: str | PathLike[str],
        output: str | PathLike[str],
        *,
        rows: int = 600,
        column: str = "text",
        language: str = "en",
        encoding: str = "utf-8",
        sheet: str | None = None,
        format: "Format | None" = None,
    ) -> int:
        """Write a sheet of the rows most worth labelling: two thirds drawn at random, and a third near the threshold.

        Args:
            file: A table of comments, or a text per line.
            output: The sheet to write. Its name ends in .xlsx, .csv or .jsonl.
            rows: The most rows to write.
            column: The column of texts.
            language: The language of the headings, "en" or "ko".
            encoding: The file's encoding, such as "cp949".
            sheet: A workbook's sheet.
            format: The file's format, if its extension does not say.

        Returns:
            The number of rows written.

        Raises:
            OhaeError: If the file cannot be read, or `output` cannot be written or would replace other work.

        Example:
            >>> import ohae, pathlib
            >>> _ = pathlib.Path("comments.txt").write_text("가\\n나\\n다\\n라\\n", encoding="utf-8")
            >>> ohae.load(lambda texts: [0.1] * len(texts)).rows_to_label("comments.txt", "label.xlsx", rows=3)
            3
        """
        from ohae.moderate.sheets.to_label import write_rows_to_label

        return write_rows_to_label(
            self._detector,
            Path(file),
            Path(output),
            rows=rows,
            column=column,
            language=language,
            encoding=encoding,
            sheet=sheet,
            format=format,
        )

    @explaining_missing_library()
    def explain(self, text: str, *, neighbours: int = 10, samples: int = 10, seed: int = 0) -> "DrawnExplanation":
        """Find the tokens and phrases that push a text's score up or down.

        Args:
            text: A sentence or a short comment, of at most 300 characters.
            neighbours: How many tokens are redrawn on each side of a phrase. 0 is plain occlusion.
            samples: How many redrawn contexts each phrase is measured in, up to 1,000.
            seed: Seeds the contexts.

        Returns:
            An explanation, which a notebook draws. Its `levels` go from single tokens to the whole text, and its
            `method` is "occlusion", not "soc", if the model has no context sampler.

        Raises:
            OhaeError: If the text is empty or too long, or a setting is out of range.

        Example:
            >>> import ohae
            >>> model = ohae.load(lambda texts: [0.9 if "똥" in text else 0.1 for text in texts])
            >>> found = model.explain("너 똥")
            >>> [(found.text[token.start : token.end], round(token.importance, 1)) for token in found.levels[0]]
            [('너', 0.0), ('똥', 4.4)]
        """
        from ohae.explain.drawing import DrawnExplanation
        from ohae.explain.hierarchy import explain

        found = explain(self._detector, text, neighbours=neighbours, samples=samples, seed=seed)
        return DrawnExplanation(**vars(found))


@explaining_missing_library()
def load(
    model: ModelSource | None = None,
    *,
    hate_labels: Sequence[str] | None = None,
    task: str | None = None,
    policy: str | PathLike[str] | None = None,
    surface: str | None = None,
    quantise: bool = False,
    threads: int | None = None,
) -> Model:
    """Open a model.

    Args:
        model: A saved model's folder, a Hugging Face classifier's name or folder, or a function that takes a list of
            texts and returns a score from 0 to 1 for each. The default is the model that ships with ohae.
        hate_labels: The model's labels that count as hate, where their names do not make that plain.
        task: The output of a saved model, such as "toxic", that gives `score` and `label`. For a model trained on
            BEEP!'s tasks it is "gender", "bias" or "hate".
        policy: A TOML file of a site's thresholds, actions and lists, or an example: "children", "game" or "reviews".
        surface: The section of the policy to follow. If there are several, name one here or in each call.
        quantise: Score in 8-bit integers on the CPU, which is quicker and a little less exact.
        threads: How many CPU threads the numeric libraries use, in the whole process. By default they keep to
            `OMP_NUM_THREADS` if it is set, and otherwise to a container's CPU limit.

    Returns:
        A `Model`.

    Raises:
        OhaeError: If the model is missing or damaged, lacks the label or task that was named, or needs the full
            package, or if the policy has a mistake.

    Example:
        >>> import ohae
        >>> model = ohae.load(lambda texts: [text.count("!") / len(text) for text in texts])
        >>> model.predict(["야!!!"])[0].score
        0.75
    """
    limit_threads(threads)
    if policy is None:
        return Model(open_detector(model, hate_labels, task, quantise), surface=surface)
    from ohae.moderate.policy import read_policy

    read = read_policy(policy)
    return Model(open_detector(model, hate_labels, task, quantise), read, surface)


def _is_table(texts: object) -> bool:
    """Iterating over a table would score the names of its columns. Any other dict's keys are its texts."""
    if not isinstance(texts, Mapping):
        return hasattr(type(texts), "columns")
    columns = [each for each in texts.values() if isinstance(each, list | tuple) or getattr(each, "ndim", 0) == 1]
    return len(columns) == len(texts) and any(isinstance(cell, str) for column in columns for cell in column)


def _as_texts(texts: Iterable[str]) -> Iterable[str]:
    if isinstance(texts, str):
        return [texts]
    if _is_table(texts):
        raise OhaeError(f'texts is a whole {type(texts).__name__}: give its column of texts, such as table["text"]')
    try:
        return iter(texts)
    except TypeError:
        raise OhaeError(f"texts must be a list of strings, not {type(texts).__name__}") from None
