"""The experiments of the CatE and JoSE papers, one module each. See docs/papers.md."""
