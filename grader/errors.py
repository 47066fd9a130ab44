class GraderError(Exception):
    """The work cannot be done. The message is for the user, and the exit status is 2."""
