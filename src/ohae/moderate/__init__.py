"""What a site does with scores: policies, lists, spans, sheets, corrections and appeals."""
