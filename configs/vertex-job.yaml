# A Vertex AI custom job on a Spot GPU. Replace PROJECT, REGION and BUCKET, then:
#   gcloud ai custom-jobs create --region=REGION --display-name=tfpronoun --config=configs/vertex-job.yaml
# For several machines, add a second pool with the same machineSpec and containerSpec.
baseOutputDirectory:
  outputUriPrefix: gs://BUCKET/jobs/dgcm  # checkpoints/ is the job directory; model/ gets the export
scheduling:
  strategy: SPOT
  timeout: 172800s  # Two days, then Vertex stops it. The same job started again goes on.
  restartJobOnWorkerRestart: true
workerPoolSpecs:
  - replicaCount: 1
    machineSpec:
      machineType: g2-standard-8
      acceleratorType: NVIDIA_L4
      acceleratorCount: 1
    containerSpec:
      imageUri: REGION-docker.pkg.dev/PROJECT/tfpronoun/trainer
      args:
        - --config=paper
        - --set=train.precision=auto
        - --set=train.require_gpu=true
        - --task=en-fr
        - --train=gs://BUCKET/data/train.tsv
        - --dev=gs://BUCKET/data/dev.tsv
