"""A reconstruction of Evo-UI++, the diagnostic set of the Universal-VLA paper, whose own screens are not published."""
