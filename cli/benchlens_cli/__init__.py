"""The benchlens command line: parse, call, print."""
