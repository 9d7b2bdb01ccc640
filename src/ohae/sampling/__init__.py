"""Keywords, splits, test sets and augmentation."""
