# Also a Hugging Face Space, which runs as user 1000 and expects port 7860.
FROM python:3.11-slim
RUN useradd --create-home --uid 1000 summscope
WORKDIR /srv/summscope
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY --chown=summscope . .
RUN python -m compileall -q app summ_core
USER summscope
# Visitors never start a download. With --build-arg SUMMSCOPE_CHECKER=none, there is none here.
ARG SUMMSCOPE_CHECKER
RUN python -m summ_core download || echo "Going on without the checker, so with no verdicts."
ENV PORT=7860
EXPOSE 7860
CMD ["sh", "-c", "exec python -m summ_core app --host 0.0.0.0 --port $PORT"]
