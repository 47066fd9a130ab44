"""An instructor's tools: test an exercise, and hand it out."""
