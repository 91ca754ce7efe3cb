"""`unknown-name`: a name in code that belongs to the subject, and does not exist."""
