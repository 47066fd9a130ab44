"""pathgrader: grades students' search solvers."""

__version__ = "0.1.0"
