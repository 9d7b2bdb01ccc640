"""Train the ensemble paper's comparisons, each a member with one setting or its seed changed, and report them."""

from collections.abc import Collection
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from joblib.externals.loky import get_reusable_executor

from ohae.pipeline import layout, params
from ohae.pipeline.ensembling import report_comparisons
from ohae.pipeline.features import write_features
from ohae.pipeline.fitting import fit_member, unless_kept
from ohae.pipeline.graded_member import fit_graded_member
from ohae.pipeline.scoring import write_member_logits
from ohae.pipeline.stage import run
from ohae.training.processes import Processes
from ohae.training.settings import MemberSettings

_SPLITS = ("valid", "dev")


def main() -> None:
    comparisons, members, ensemble = params.COMPARISONS.read(), params.ENCODER_MEMBERS.read(), params.ENSEMBLE.read()
    for name in comparisons.rows:
        member, changes = comparisons.resolve(name, members)
        settings = MemberSettings.model_validate(members[member].model_dump() | changes)
        train_encoder(settings, layout.trained_comparison(name), layout.COMPARISON_LOGITS / name)
    for seed in comparisons.seeds:
        train_again({name for task in ensemble.tasks.values() for name in task.members}, seed)
    if Processes().is_first:
        report_comparisons(comparisons, ensemble, params.BOOTSTRAP.read())


def train_encoder(settings: MemberSettings, folder: Path, logits: Path) -> None:
    inputs = [layout.stage_code("train_member"), layout.encoder(settings.encoder)]
    unless_kept(
        folder, [*inputs, *map(layout.task_comments, ("train", "valid"))], settings, partial(fit_member, settings)
    )
    if Processes().is_first:
        write_member_logits(layout.trained_model(folder), logits, _SPLITS)


def train_again(used: Collection[str], seed: int) -> None:
    def folder(name: str) -> Path:
        return layout.trained_comparison(f"{name}.{seed}")

    logits, reseeded = layout.seed_logits(seed), {"seed": seed}
    boosted = {name: each for name, each in params.BOOSTED_MEMBERS.read().items() if name in used}
    for name, member in params.ENCODER_MEMBERS.read().items():
        if name in {*used, *(each.member for each in boosted.values())}:
            train_encoder(member.model_copy(update=reseeded), folder(name), logits / name)
    if not Processes().is_first:
        return
    for name, trees in boosted.items():
        encoder, features = layout.trained_model(folder(trees.member)), folder(f"{name}.features")
        inputs = [layout.stage_code("features"), encoder, *map(layout.task_comments, ("train", *_SPLITS))]
        unless_kept(features, inputs, "", partial(write_features, encoder))
        arguments = trees.model_copy(update=reseeded), encoder, features, folder(name), logits / name
        # XGBoost gets a process without torch.
        get_reusable_executor(1).submit(
            lambda *given: resolve_name("ohae.pipeline.boosting:fit_boosted")(*given), *arguments
        ).result()
    for name, graded in params.GRADED_MEMBERS.read().items():
        if name in used:
            settings, inputs = graded.with_seed(seed), [layout.stage_code("graded_member"), layout.MITIGATIONS_CODE]
            inputs += [layout.GRADED, layout.KEYWORDS, layout.task_comments("train")]
            unless_kept(folder(name), inputs, settings, partial(fit_graded_member, settings, params.DOMAINS.names()))
            write_member_logits(folder(name), logits / name, _SPLITS)


if __name__ == "__main__":
    run(main)
