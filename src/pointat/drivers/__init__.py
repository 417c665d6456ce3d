"""Real screens: a Playwright page, the desktop and Android, behind the `Driver` protocol."""
