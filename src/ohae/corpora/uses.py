"""What a source's records are for. Any other `use` is the name of a test domain."""

LABELLED = "labelled"
SUPPLEMENTARY = "supplementary"
CHALLENGE = "challenge"
AUGMENTATION = "augmentation"
KEYWORDS = "keywords"
SENTIMENT = "sentiment"
UNLABELLED = "unlabelled"
TRAFFIC = "traffic"
"""A site's ordinary texts, at their natural rate of abuse."""
GRADED = "graded"
"""No source's use, but the name under which a mitigation finds every text that may train."""

USES = (LABELLED, SUPPLEMENTARY, CHALLENGE, AUGMENTATION, KEYWORDS, SENTIMENT, UNLABELLED, TRAFFIC)
