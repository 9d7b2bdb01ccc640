"""Give a trained member its card, report its training, and write its logits."""

from ohae.files import copy_folder
from ohae.models.card import write_card
from ohae.pipeline import layout, params
from ohae.pipeline.cards import provenance
from ohae.pipeline.scoring import write_member_logits
from ohae.pipeline.stage import run, save_metrics
from ohae.pipeline.training_inputs import TrainingLog
from ohae.tables.printed import write_tsv


def main(name: str) -> None:
    settings, trained = params.ENCODER_MEMBERS.entry(name), layout.trained_member(name)
    log = TrainingLog.of(trained)
    copy_folder(layout.trained_model(trained), layout.MEMBERS / name)
    method = f"{log.origin}, {'frozen' if settings.frozen else 'tuned'}, with a `{settings.head}` head."
    write_card(layout.MEMBERS / name, method, provenance(), log.valid)
    save_metrics(layout.member_metrics(name), {"valid": log.valid})
    write_tsv(layout.member_curve(name), log.curve)
    write_member_logits(layout.MEMBERS / name, layout.MEMBER_LOGITS / name)


if __name__ == "__main__":
    run(main)
