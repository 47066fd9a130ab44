"""From what students handed in to the files that will run."""
