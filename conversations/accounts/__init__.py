"""Hosted accounts: an invitation to get in, a recovery code to get back in, and an emergency contact."""
