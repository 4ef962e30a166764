"""Evaluation: cases, the runner, the release gate, a simulated model and benchmarks."""
