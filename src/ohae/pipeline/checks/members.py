"""Rules on the ensemble paper's members, ensembles and comparisons."""

from typing import get_args

from ohae.corpora.tasks import BeepTask
from ohae.pipeline.checks.refusals import changed, require_known, require_once
from ohae.pipeline.schema import Parameters


def check_members(parameters: Parameters) -> None:
    members = parameters.members
    require_once("members", [*members.encoders, *members.boosted, *members.ngrams])
    tasks = {name: member.tasks for name, member in members.encoders.items()}
    for name, member in members.encoders.items():
        require_known(f"members.encoders.{name}.encoder", [member.encoder], parameters.encoders)
        require_once(f"members.encoders.{name}.tasks", member.tasks)
    for name, boosted in members.boosted.items():
        require_known(f"members.boosted.{name}.member", [boosted.member], members.encoders)
        tasks[name] = tasks[boosted.member]
    tasks |= dict.fromkeys(members.ngrams, get_args(BeepTask))
    for task, ensemble in parameters.ensemble.tasks.items():
        able = [name for name in tasks if task in tasks[name]]
        require_known(f"ensemble.tasks.{task}.members", ensemble.members, able)


def check_comparisons(parameters: Parameters) -> None:
    comparisons, members = parameters.comparisons, parameters.members.encoders
    for name, row in comparisons.rows.items():
        require_known(f"comparisons.rows.{name}.reference", [row.reference], [*members, *comparisons.rows])
    for name in comparisons.rows:
        member, changes = comparisons.resolve(name, members)
        settings = changed(f"comparisons.rows.{name}.change", members[member], changes)
        require_known(f"comparisons.rows.{name}.change.encoder", [settings.encoder], parameters.encoders)
