"""What the stages share. Only this package knows params.yaml or a path under data/."""

import os

from ohae.models.encoder import quieten_hugging_face

# OpenMP's threads spin while they wait, which makes training ten times slower beside any other busy process.
os.environ.setdefault("GOMP_SPINCOUNT", "10000")
quieten_hugging_face()
