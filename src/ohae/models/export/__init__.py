"""A saved model in forms that run without PyTorch."""

from ohae.models.export.folder import export_model

__all__ = ["export_model"]
