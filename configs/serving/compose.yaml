# The stock TensorFlow Serving on a folder from `tfpronoun export --output`, and /v1/repair in front:
#
#   EXPORT_DIR="$PWD/exports" docker compose -f configs/serving/compose.yaml up
#
# Neither server has authentication, so only this machine may reach their ports.
name: tfpronoun
services:
  serving:
    image: tensorflow/serving:2.20.0
    command:  # The image's entry point adds the ports.
      - --model_config_file=/config/models.config
      - --model_config_file_poll_wait_seconds=10
      - --allow_version_labels_for_unavailable_models=true  # Else it cannot start with labels.
      - --monitoring_config_file=/config/monitoring.config
      - --enable_batching=true
      - --batching_parameters_file=/config/batching.config
      - --rest_api_timeout_in_ms=300000  # The client's own time-out; the default is 30 s.
    environment:
      TF_ENABLE_ONEDNN_OPTS: "0"  # It would compile and keep a kernel for each shape of batch.
    ports:
      - 127.0.0.1:8500:8500  # gRPC
      - 127.0.0.1:8501:8501  # REST, and its metrics
    volumes:
      - type: bind
        source: ${EXPORT_DIR:?set it to the absolute path of the folder of exported versions}
        target: /models/tfpronoun
        read_only: true
      - type: bind
        source: .  # The folder, so that an edited models.config is seen.
        target: /config
        read_only: true
    restart: unless-stopped

  repair: &repair
    build: {context: ../.., dockerfile: configs/serving/Dockerfile}
    command: [--host=0.0.0.0, --port=8080, "--model=http://serving:8501/v1/models/tfpronoun/labels/stable"]
    ports: ["127.0.0.1:8080:8080"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://localhost:8080/readyz')"]
      interval: 10s
    stop_grace_period: 2m
    restart: unless-stopped

  canary:  # Started with `--profile canary`.
    <<: *repair
    profiles: [canary]
    command: [--host=0.0.0.0, --port=8080, "--model=http://serving:8501/v1/models/tfpronoun/labels/canary"]
    ports: ["127.0.0.1:8081:8080"]
