"""Where a project keeps each file, relative to its root. A stage depends only on the names here that it uses."""

from pathlib import Path

PARAMS = Path("params.yaml")
STAGES = Path("stages")
DATA = Path("data")
METRICS = Path("metrics")

NOTE = DATA / "note.txt"
CODE = DATA / "code"
MITIGATIONS_CODE = CODE / "mitigations.txt"
PARSED_CODE = DATA / "parsed_code.json"
COMPARED_NAMES = CODE / "compared.txt"
VERDICTS = DATA / "verdicts.tsv"
DOWNLOADS = DATA / "downloads"
OWN = DATA / "own"
PUBLISHED = DATA / "sources/published"
CREDITS = DATA / "corpus/credits.json"
PROVENANCE = DATA / "comments/provenance.json"
SUPPLEMENTARY = DATA / "supplementary"
DOMAINS = DATA / "domains"
CHALLENGE = DATA / "challenge"
KEYWORDS = DATA / "keywords.json"
GRADED = DATA / "graded.jsonl"
MINED = DATA / "mined.jsonl"
AUGMENTATION = DATA / "augment"
SAMPLER = DATA / "sampler"
TRAINING_CONTEXTS = DATA / "contexts/train.jsonl"
CHECKPOINTS = DATA / "checkpoints"

MODELS = DATA / "models"
NGRAM = MODELS / "ngram"
RELEASE = MODELS / "release"
PACKAGED = MODELS / "packaged"
MEMBERS = MODELS / "members"

LOGITS = DATA / "logits"
NGRAM_LOGITS = LOGITS / "ngram"
RELEASE_LOGITS = LOGITS / "release"
PACKAGED_LOGITS = LOGITS / "packaged"
SCORED_WHOLE = (RELEASE_LOGITS, PACKAGED_LOGITS)
"""The other models are scored on a fixed draw of K-MHaS."""
MEMBER_LOGITS = LOGITS / "members"
COMPARISON_LOGITS = DATA / "trials/logits"

TRAINED_PACKAGED = DATA / "trained/packaged"
PACKAGED_PROVENANCE = TRAINED_PACKAGED / "provenance.json"

RELEASE_CHOICE = METRICS / "release/choice.json"
AUDIT_PAGE = DATA / "report/audit.html"
AUDIT_DATA = DATA / "report/audit.json"
EXPLANATIONS = METRICS / "explain"


def stage_code(script: str) -> Path:
    return CODE / f"{script}.txt"


def variant_code(variant: str) -> Path:
    """The code of a variant's mitigations."""
    return CODE / "variants" / f"{variant}.txt"


def method_code(method: str) -> Path:
    return CODE / "methods" / f"{method}.txt"


def checkpoint_files(encoder: str) -> Path:
    """The hashes of a local checkpoint's files."""
    return CODE / "encoders" / f"{encoder}.txt"


def compared_code(name: str) -> Path:
    """The hashes of a compared model's files, or the version of its library."""
    return CODE / "compared" / f"{name}.txt"


def published(name: str) -> Path:
    return PUBLISHED / f"{name}.jsonl"


def source(name: str) -> Path:
    return DATA / "sources" / f"{name}.jsonl"


def raw_pages(site: str) -> Path:
    return DATA / "raw" / site


def corpus(use: str) -> Path:
    return DATA / "corpus" / f"{use}.jsonl"


def documents(domain: str) -> Path:
    """Apart from the corpora, so that a change to those splits no sentences again."""
    return DATA / "documents" / f"{domain}.jsonl"


def comments(split: str) -> Path:
    return DATA / "comments" / f"{split}.jsonl"


def task_comments(split: str) -> Path:
    """Those that are labelled for all of BEEP!'s tasks."""
    return DATA / "comments/tasks" / f"{split}.jsonl"


def supplementary(part: str) -> Path:
    return SUPPLEMENTARY / f"{part}.jsonl"


def traffic(part: str) -> Path:
    return DATA / "traffic" / f"{part}.jsonl"


def kind_code(kind: str) -> Path:
    """The code that a saved model of this kind runs."""
    return CODE / "kinds" / f"{kind}.txt"


def sentences(domain: str) -> Path:
    return DATA / "sentences" / f"{domain}.jsonl"


def domain(part: str, name: str) -> Path:
    return DOMAINS / part / f"{name}.jsonl"


def harmless_sets(part: str) -> Path:
    return DATA / "sets" / part


def harmless_set(part: str, name: str) -> Path:
    return harmless_sets(part) / f"{name}.jsonl"


def suite(part: str) -> Path:
    """The folder of every set on which two-class models are evaluated. `part` is valid or test."""
    return DATA / "suites" / part


def draws(part: str) -> Path:
    """The fixed draws of the side's sets that take too long to score whole."""
    return suite(part) / "draws"


def augmentation(pool: str) -> Path:
    return AUGMENTATION / f"{pool}.jsonl"


def augmentation_contexts(pool: str) -> Path:
    return DATA / "contexts/augment" / f"{pool}.jsonl"


def encoder(name: str) -> Path:
    return DATA / "encoders" / name


def training_inputs(variant: str) -> Path:
    return DATA / "training" / variant


def training_rows(inputs: Path, split: str = "rows") -> Path:
    """`split` is rows or valid."""
    return inputs / f"{split}.jsonl"


def trained(variant: str, seed: int) -> Path:
    """The weights and the training log, without the card and the sampler that `model` adds."""
    return DATA / "trained/variants" / variant / str(seed)


def trained_model(trained: Path) -> Path:
    return trained / "model"


def training_log(trained: Path) -> Path:
    return trained / "training.json"


def trained_member(name: str) -> Path:
    return DATA / "trained/members" / name


def trained_comparison(name: str) -> Path:
    return DATA / "trials/comparisons" / name


def model(variant: str, seed: int) -> Path:
    return MODELS / variant / str(seed)


def curve(variant: str, seed: int) -> Path:
    return DATA / "curves" / variant / f"{seed}.json"


def side_logits(logits: Path, part: str) -> Path:
    """Where a two-class model's logits are for one side. The side comes first, so a stage can depend on one alone."""
    return LOGITS / part / logits.relative_to(LOGITS)


def variant_logits(variant: str, seed: int) -> Path:
    return LOGITS / "variants" / variant / str(seed)


def compared_logits(name: str) -> Path:
    return LOGITS / "compared" / name


def seed_logits(seed: int) -> Path:
    """The members' logits when they are trained again with another seed."""
    return COMPARISON_LOGITS / str(seed)


def features(member: str) -> Path:
    return DATA / "features" / member


def member_credits(member: Path) -> Path:
    """The corpora from which a graded member learnt."""
    return member / "credits.json"


def trial_inputs(name: str) -> Path:
    return DATA / "trials/inputs" / name


def trained_trial(name: str) -> Path:
    return DATA / "trials/trained" / name


def data_metrics(name: str) -> Path:
    return METRICS / "data" / name


def scrape_metrics(source: str) -> Path:
    return METRICS / "scrape" / f"{source}.json"


def member_metrics(name: str) -> Path:
    return METRICS / "members" / f"{name}.json"


RESULTS_PAGE = METRICS / "README.md"
COMPARISONS = METRICS / "comparisons.json"
COMPARISONS_PAGE = METRICS / "comparisons.md"


def model_metrics(part: str, name: str) -> Path:
    """A two-class model's headline figures on one side's suite."""
    return METRICS / ("valid" if part == "valid" else "variants") / f"{name}.json"


def restyled_metrics(reference: str) -> Path:
    return METRICS / "restyled" / f"{reference}.json"


def details(table: str) -> Path:
    return METRICS / "details" / f"{table}.tsv"


def plot(name: str) -> Path:
    return METRICS / "plots" / name


def member_curve(name: str) -> Path:
    return member_metrics(name).with_suffix(".tsv")


def judged(group: str) -> Path:
    """What `ohae compare` pairs, for `variants` or a task. It reads this path in every revision, so it cannot move."""
    return DATA / "judged" / f"{group}.npz"


def trial_metrics(study: str) -> Path:
    """The study's page and plot lie beside it."""
    return METRICS / "trials" / f"{study}.json"


def ensemble(task: str) -> Path:
    return MODELS / "ensembles" / task


def ensemble_logits(task: str) -> Path:
    return LOGITS / "ensembles" / task


def ensemble_selection(task: str) -> Path:
    return ensemble_logits(task) / "selection.json"


def valid_task_metrics(task: str) -> Path:
    return METRICS / "valid_tasks" / f"{task}.json"


def task_metrics(task: str) -> Path:
    """The task's page, plots and details are in the folder of the same name."""
    return METRICS / "tasks" / f"{task}.json"


def submission(task: str) -> Path:
    return DATA / "submissions" / f"{task}.csv"
