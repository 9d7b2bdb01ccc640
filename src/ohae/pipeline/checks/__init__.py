"""The rules that span the blocks of params.yaml. Each refusal names its key."""

from ohae.pipeline.checks.files import check_files, check_plugins
from ohae.pipeline.checks.members import check_comparisons, check_members
from ohae.pipeline.checks.sources import check_keywords, check_labels, check_sources
from ohae.pipeline.checks.variants import check_blend, check_packaged, check_variants
from ohae.pipeline.params_file import validated
from ohae.pipeline.schema import Parameters

_RULES = (
    check_sources,
    check_labels,
    check_keywords,
    check_variants,
    check_blend,
    check_packaged,
    check_members,
    check_comparisons,
    check_files,
)


def checked_parameters() -> Parameters:
    """The project's parameters, if the default run can use them."""
    check_plugins()
    parameters: Parameters = validated(Parameters, [])
    for rule in _RULES:
        rule(parameters)
    return parameters
