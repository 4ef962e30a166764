"""The pages that people use. Views validate and call the same services as the API."""
