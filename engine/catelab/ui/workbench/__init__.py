"""The main screen: one component, whose browser half is in catelab/browser/workbench."""
