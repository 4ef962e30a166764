"""The dialogue core: state, harness, roles, validators and both engines. It knows nothing of Django."""
