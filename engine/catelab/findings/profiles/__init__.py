"""From codes to findings: what is said in each category, by whom, and in what tone."""
