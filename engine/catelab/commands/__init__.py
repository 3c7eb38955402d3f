"""The command line: its grammar, and a module for each command that is imported only when it runs."""
