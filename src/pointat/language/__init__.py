"""Words to queries and vectors."""
