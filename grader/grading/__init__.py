"""Joins intake, sandbox and judge: jobs are made, spread over the cores, and their verdicts gathered."""
