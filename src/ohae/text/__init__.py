"""Korean text: normalising, cleaning, morphemes, sentences and keyword spans."""
