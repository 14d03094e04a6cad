"""What to stop running, what to fix, and who is ahead."""
