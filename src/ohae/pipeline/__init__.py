"""What the stages share: the project's layout, its parameters, and the steps that join several packages."""
