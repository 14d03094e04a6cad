"""A workspace on disk: its layout, settings, build and published warehouse."""
