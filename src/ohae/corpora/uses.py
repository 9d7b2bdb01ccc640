"""What a source's records are for. Any other `use` is the name of a test domain."""

LABELLED = "labelled"
CHALLENGE = "challenge"
AUGMENTATION = "augmentation"
KEYWORDS = "keywords"
SENTIMENT = "sentiment"
UNLABELLED = "unlabelled"

USES = (LABELLED, CHALLENGE, AUGMENTATION, KEYWORDS, SENTIMENT, UNLABELLED)
