web: python -m summ_core app --host 0.0.0.0 --port $PORT
