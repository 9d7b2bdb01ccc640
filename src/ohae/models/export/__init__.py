"""A saved encoder in forms that run without ohae."""

from ohae.models.export.folder import export_model

__all__ = ["export_model"]
