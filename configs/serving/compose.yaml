# The stock TensorFlow Serving image on a folder from `tfpronoun export --output`:
#
#   EXPORT_DIR="$PWD/exports" docker compose -f configs/serving/compose.yaml up
name: tfpronoun
services:
  serving:
    image: tensorflow/serving:2.20.0
    # The image's entry point adds the ports, and the model at /models/$MODEL_NAME.
    command:
      - --enable_batching=true
      - --batching_parameters_file=/config/batching.config
      - --rest_api_timeout_in_ms=300000  # The client's own time-out; the default is 30 s.
    environment:
      MODEL_NAME: tfpronoun
      TF_ENABLE_ONEDNN_OPTS: "0"  # It would compile and keep a kernel for each shape of batch.
    # The server has no authentication, so only this machine may reach it.
    ports:
      - 127.0.0.1:8500:8500  # gRPC
      - 127.0.0.1:8501:8501  # REST
    volumes:
      - type: bind
        source: ${EXPORT_DIR:?set it to the absolute path of the folder of exported versions}
        target: /models/tfpronoun
        read_only: true
      - type: bind
        source: ./batching.config
        target: /config/batching.config
        read_only: true
    restart: unless-stopped
