"""The icon encoder."""
