"""From traces to plotly figures. Nothing here knows Streamlit."""
