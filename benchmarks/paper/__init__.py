"""The figures of docs/paper.md."""
