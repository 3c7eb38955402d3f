"""The workbench without its screen: what the analyst does there, and what it shows in return."""
