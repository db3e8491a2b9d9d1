# `tfpronoun serve`, for compose.yaml.
FROM python:3.11-slim

WORKDIR /opt/tfpronoun
COPY . .
RUN pip install --no-cache-dir --constraint constraints.txt .
USER nobody

# No shell in between, so that SIGTERM reaches the server.
ENTRYPOINT ["tfpronoun", "serve"]
