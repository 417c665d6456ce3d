"""`pointat serve`: the JSON API, OmniParser's routes and the page."""
