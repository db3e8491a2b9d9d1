# The trainer, for NVIDIA GPUs. CUDA and cuDNN come as wheels; the host gives only the driver.
# constraints.txt pins them, and docs/cloud.md says which cards they have code for.
#   docker build -t tfpronoun .
#   docker run --gpus all --entrypoint tfpronoun tfpronoun selfcheck
FROM python:3.11-slim

WORKDIR /opt/tfpronoun
COPY . .
RUN pip install --no-cache-dir --constraint constraints.txt ".[gpu]"

# Vertex AI and GKE mount the driver here.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64 \
    NVIDIA_VISIBLE_DEVICES=all \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility \
    PYTHONUNBUFFERED=1

# No shell in between, so that SIGTERM reaches the trainer.
ENTRYPOINT ["python", "-m", "trainer.task"]
