"""What perception makes of crawled applications that no model learned from."""
