"""`dvc repro` with less waiting between stages.

It replaces private parts of DVC, so it is for run.py, which pins DVC's version.
"""
