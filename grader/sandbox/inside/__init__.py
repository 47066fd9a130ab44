"""Code that runs in the fork server and its workers. It imports nothing else of the harness."""
