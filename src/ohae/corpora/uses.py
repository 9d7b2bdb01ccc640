"""What a source's records are for. Any other `use` is the name of a test domain."""

LABELLED = "labelled"
SUPPLEMENTARY = "supplementary"
CHALLENGE = "challenge"
AUGMENTATION = "augmentation"
KEYWORDS = "keywords"
SENTIMENT = "sentiment"
UNLABELLED = "unlabelled"

USES = (LABELLED, SUPPLEMENTARY, CHALLENGE, AUGMENTATION, KEYWORDS, SENTIMENT, UNLABELLED)
