"""The reviewers' and publishers' own screens. They validate and show; the services decide and write."""
