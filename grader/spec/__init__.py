"""From YAML files to checked, solved exercises."""
