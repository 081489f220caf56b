"""A folder for each feature. docs/design.md gives their order, and the files that each one has."""
