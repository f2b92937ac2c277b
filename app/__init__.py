"""The Streamlit app. It uses the public interface of summ_core and never touches a tensor."""
