"""An instructor's tools: start an exercise, test it, and hand it out."""
