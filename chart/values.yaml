# `cuconform fleet run --image` sets the first four, and takes the rest from its --values.

# The image that ci/image made. With none, the chart makes no job.
image: ""

# What follows `cuconform run`, and the text of a waivers file.
arguments: []
waivers: ""

# Each has a `name` and a number of `gpus`. By default: all that have GPUs and the labels of
# nodeSelector, with all their GPUs.
nodes: []
nodeSelector: {}

imagePullSecrets: []
priorityClassName: ""

# Such as nvidia, where that is not the nodes' default runtime.
runtimeClassName: ""

tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule

# Beside the GPUs. A limit on the CPU would make the timings of claims inconclusive.
resources:
  requests:
    cpu: "2"
    memory: 4Gi

# A job ends after the first, queue included, and is removed after the second.
activeDeadlineSeconds: 4500
ttlSecondsAfterFinished: 3600

# Users, groups or service accounts to be given the rights that `fleet run` needs.
operators: []
