# A workload that does not start on a broken GPU, and does on one that is only busy.
apiVersion: v1
kind: Pod
metadata:
  name: training
spec:
  restartPolicy: Never
  securityContext:
    runAsNonRoot: true
    seccompProfile: { type: RuntimeDefault }
  tolerations:
    - { key: nvidia.com/gpu, operator: Exists, effect: NoSchedule }
  initContainers:
    - name: check-gpus
      image: cuconform
      # The exit code of `run` would not do: 3 stands for both a dead GPU and a busy one.
      command:
        - sh
        - -c
        - cuconform run --quick --prometheus metrics; grep -qx 'cuconform_broken 0' metrics
      resources: &gpus
        limits: { nvidia.com/gpu: 1 }
      securityContext: &confined
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: { drop: [ALL] }
      volumeMounts:
        - { name: scratch, mountPath: /work }
        - { name: scratch, mountPath: /tmp }
  containers:
    - name: training
      image: your-workload
      resources: *gpus
      securityContext: *confined
  volumes:
    - { name: scratch, emptyDir: {} }
