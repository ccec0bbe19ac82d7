"""The web app: Streamlit views over Plotly figures. It knows only the public API."""
