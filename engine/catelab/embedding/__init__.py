"""The three methods, their kernels, guidance, and pretrained vectors."""
