"""The deterministic harness: it alone decides states, tools and budgets, on either engine."""
