"""Front doors for other programs: HTTP, the Model Context Protocol, and batches of files."""
