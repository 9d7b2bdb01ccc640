"""Making a project outside the checkout, and its presets."""
