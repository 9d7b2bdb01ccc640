"""The ensemble paper: members, weight searches and label distribution."""
