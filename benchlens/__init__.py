"""What language-model benchmarks measure, and how far a leaderboard can be trusted."""
