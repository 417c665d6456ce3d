"""Generated screens with known answers, rendered by Chromium."""
