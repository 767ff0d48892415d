# Renders scene.pov, in the volume that the claim `scenes` names, to scene.png.
apiVersion: batch/v1
kind: Job
metadata:
  name: tileray-render
spec:
  # A new pod carries on from the checkpoint beside the picture.
  backoffLimit: 2
  podFailurePolicy:
    rules:
      # An eviction is not the render's fault.
      - action: Ignore
        onPodConditions:
          - { type: DisruptionTarget, status: "True" }
      # A wrong command line stays wrong.
      - action: FailJob
        onExitCodes: { operator: In, values: [2] }
  template:
    metadata:
      labels: { app.kubernetes.io/name: tileray-render }
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 7700
        runAsGroup: 7700
        fsGroup: 7700
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: render
          image: tileray
          command: [tileray]
          args: [scene.pov, "1920", "1080", --antialias, --output=scene.png]
          workingDir: /scenes
          env:
            - { name: TILERAY_WORKERS, value: tileray-workers }
            # Long enough for new nodes to be started for the workers.
            - { name: TILERAY_WAIT, value: "900" }
          resources:
            requests: { cpu: "1", memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: key, mountPath: /etc/tileray, readOnly: true }
            - { name: scenes, mountPath: /scenes }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: key
          secret:
            secretName: tileray-key
            defaultMode: 288 # 0440
        - name: scenes
          persistentVolumeClaim: { claimName: scenes }
        - name: tmp
          emptyDir: {}
