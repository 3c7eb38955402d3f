"""The pretrained encoder, and starting vectors from it or from a file."""
