"""From data to plotly figures."""
