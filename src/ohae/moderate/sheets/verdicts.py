"""Labelled comments as records of one output."""

from dataclasses import replace

from ohae.corpora.records import Record
from ohae.outputs import HATE
from ohae.tables import Source
from ohae.tables.labelled import LABEL, LabelledLayout, read_labelled

VERDICT_TAG = "verdict"


def read_labelled_or_corrected(
    table: Source, layout: LabelledLayout, *, both_classes: bool = True, unlabelled_is_harmless: bool = False
) -> list[Record]:
    layout = replace(layout, label_column=None) if layout.label_column == LABEL else layout
    rows = read_labelled(table, layout, both_classes=both_classes, unlabelled_is_harmless=unlabelled_is_harmless)
    return [
        Record("own", row.document, row.text).labelled(hate=row.labels[HATE]).tagged(**{VERDICT_TAG: row.chosen_as})
        for row in rows
        if HATE in row.labels
    ]
