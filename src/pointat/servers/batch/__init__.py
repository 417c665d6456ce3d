"""Parsing many files: on this machine's cores or on Ray, into JSON Lines that a later run can carry on."""
