# Headless, so that its name stands for the address of every ready worker.
apiVersion: v1
kind: Service
metadata:
  name: tileray-workers
spec:
  clusterIP: None
  selector: { app.kubernetes.io/name: tileray-worker }
  ports:
    - { name: grpc, port: 7700 }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tileray-workers
spec:
  replicas: 4
  selector:
    matchLabels: { app.kubernetes.io/name: tileray-worker }
  template:
    metadata:
      labels: { app.kubernetes.io/name: tileray-worker }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # On SIGTERM a worker hands back its tiles and exits, so an eviction needs
      # no hook and no disruption budget.
      terminationGracePeriodSeconds: 10
      securityContext:
        runAsNonRoot: true
        runAsUser: 7700
        runAsGroup: 7700
        fsGroup: 7700
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: worker
          image: tileray
          command: [tileray-worker]
          ports:
            - { name: grpc, containerPort: 7700 }
          # A worker takes its thread count and memory budget from the limits.
          resources:
            requests: { cpu: "4", memory: 4Gi }
            limits: { cpu: "4", memory: 4Gi }
          # The kubelet's own gRPC probe cannot present a client certificate.
          readinessProbe:
            exec: { command: [tileray-worker, --check] }
            periodSeconds: 5
            timeoutSeconds: 10
          livenessProbe:
            exec: { command: [tileray-worker, --check] }
            periodSeconds: 20
            timeoutSeconds: 10
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: key, mountPath: /etc/tileray, readOnly: true }
      volumes:
        - name: key
          secret:
            secretName: tileray-key
            defaultMode: 288 # 0440
