"""The safety team's work: reports, holds, incidents and hotlines."""
