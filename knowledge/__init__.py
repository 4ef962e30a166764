"""Sources, cards and cases, their review, and the bundle that is compiled from them."""
