"""Train the ensemble paper's comparisons, each a member with one setting changed, and report them."""

from functools import partial

from ohae.pipeline import layout, params
from ohae.pipeline.ensembling import report_comparisons
from ohae.pipeline.fitting import fit_member, unless_kept
from ohae.pipeline.scoring import write_member_logits
from ohae.pipeline.stage import run
from ohae.training.processes import Processes
from ohae.training.settings import MemberSettings


def main() -> None:
    comparisons, members = params.COMPARISONS.read(), params.ENCODER_MEMBERS.read()
    for name in comparisons.rows:
        member, changes = comparisons.resolve(name, members)
        settings = MemberSettings.model_validate(members[member].model_dump() | changes)
        inputs = [layout.stage_code("train_member"), layout.encoder(settings.encoder)]
        inputs += map(layout.task_comments, ("train", "valid"))
        unless_kept(layout.trained_comparison(name), inputs, settings, partial(fit_member, settings))
    if Processes().is_first:
        for name in comparisons.rows:
            model = layout.trained_model(layout.trained_comparison(name))
            write_member_logits(model, layout.COMPARISON_LOGITS / name, ("valid", "dev"))
        report_comparisons(comparisons, params.ENSEMBLE.read(), params.BOOTSTRAP.read())


if __name__ == "__main__":
    run(main)
