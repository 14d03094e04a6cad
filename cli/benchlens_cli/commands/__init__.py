"""One module for each subject. Importing a module registers its commands."""
