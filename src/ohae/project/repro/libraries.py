"""Importing this imports the libraries that many stages share. The process that they are forked from does so once."""

import gc
from importlib import import_module

_SHARED = """accelerate matplotlib.backends.backend_agg matplotlib.figure pydantic scipy.stats
sklearn.feature_extraction.text sklearn.linear_model torch torch._dynamo transformers.models.auto.modeling_auto
transformers.models.auto.tokenization_auto transformers.models.bert.modeling_bert"""

# ohae.pipeline sets the variables that the libraries read as they are imported.
for name in ["ohae.pipeline", *_SHARED.split()]:
    import_module(name)
# The collector would otherwise visit every object in each stage, and so copy every page.
gc.freeze()
