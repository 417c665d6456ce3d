"""`pointat mcp`: tools for a model's host, over the Model Context Protocol."""
