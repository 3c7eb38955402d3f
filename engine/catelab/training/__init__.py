"""The kernels, the three models and the iteration loop."""
