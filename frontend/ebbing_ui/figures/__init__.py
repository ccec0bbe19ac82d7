"""Pure functions from the API's data to Plotly figures."""
