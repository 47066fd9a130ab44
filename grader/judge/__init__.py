"""From the facts of a run to a verdict. The judge starts no process."""
