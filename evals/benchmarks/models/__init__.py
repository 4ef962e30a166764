"""The model engine beside its alternatives, on a simulated provider: python -m evals.benchmarks.models"""
