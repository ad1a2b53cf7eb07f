{{- $nodes := .Values.nodes }}
{{- if and .Values.image (not $nodes) }}
  {{- $listed := (lookup "v1" "Node" "" "").items }}
  {{- range $node := $listed }}
    {{- $gpus := dig "status" "capacity" "nvidia.com/gpu" "0" $node | int }}
    {{- $picked := gt $gpus 0 }}
    {{- range $label, $value := $.Values.nodeSelector }}
      {{- $picked = and $picked (eq (dig "metadata" "labels" $label "" $node) (toString $value)) }}
    {{- end }}
    {{- if $picked }}
      {{- $nodes = append $nodes (dict "name" $node.metadata.name "gpus" $gpus) }}
    {{- end }}
  {{- end }}
  {{- if and $listed (not $nodes) }}
    {{- fail "no node has nvidia.com/gpu and the labels of nodeSelector" }}
  {{- end }}
{{- end }}
{{- range $node := ternary $nodes list (ne .Values.image "") }}
---
apiVersion: batch/v1
kind: Job
metadata:
  # A node's name may be longer than a job's can.
  name: {{ trunc 40 $.Release.Name }}-{{ toString $node.name | sha256sum | trunc 12 }}
  labels:
    app.kubernetes.io/name: cuconform
    app.kubernetes.io/instance: {{ quote $.Release.Name }}
spec:
  backoffLimit: 0
  activeDeadlineSeconds: {{ int $.Values.activeDeadlineSeconds }}
  ttlSecondsAfterFinished: {{ int $.Values.ttlSecondsAfterFinished }}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: cuconform
        app.kubernetes.io/instance: {{ quote $.Release.Name }}
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1 # the shell passes no signal on
      automountServiceAccountToken: false
      enableServiceLinks: false
      imagePullSecrets: {{ toJson $.Values.imagePullSecrets }}
      priorityClassName: {{ quote $.Values.priorityClassName }}
      {{- with $.Values.runtimeClassName }}
      runtimeClassName: {{ quote . }}
      {{- end }}
      tolerations: {{ toJson $.Values.tolerations }}
      # Unlike nodeName, this waits for the GPUs to be free, and heeds taints.
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchFields:
                  - { key: metadata.name, operator: In, values: [{{ quote $node.name }}] }
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: cuconform
          image: {{ quote $.Values.image }}
          workingDir: /work
          # Kubernetes would expand $(NAME) in these, and reads $$ as $.
          command: [sh, -c, {{ $.Files.Get "files/node.sh" | replace "$" "$$" | toJson }}, node.sh]
          args: {{ toStrings $.Values.arguments | toJson | replace "$" "$$" }}
          env:
            - name: NODE_NAME
              valueFrom: { fieldRef: { fieldPath: spec.nodeName } }
            - name: WAIVERS
              value: {{ $.Values.waivers | replace "$" "$$" | toJson }}
          {{- $gpus := ternary (dict "limits" (dict "nvidia.com/gpu" (int $node.gpus))) dict (gt (int $node.gpus) 0) }}
          resources: {{ merge $gpus $.Values.resources | toJson }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: work, mountPath: /work }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: work, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
{{- end }}
