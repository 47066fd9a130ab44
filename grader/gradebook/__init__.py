"""The instructor's own spreadsheets: the gradebook to fill in, and the list of adjustments."""
