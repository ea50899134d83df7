# Identical nodes behind one Service. Create the token first:
#   kubectl create secret generic bufd --from-literal=token="$(openssl rand -hex 32)"
apiVersion: v1
kind: ConfigMap
metadata:
  name: bufd
data:
  # `workers` is stated, since a container without a CPU limit sees all of its host's CPUs.
  bufd.json: |
    {
      "version": 1,
      "listen": ["0.0.0.0:7433"],
      "token_file": "/run/secrets/bufd/token",
      "workers": 2,
      "cache_mb": 512,
      "job_memory_mb": 8192,
      "total_memory_mb": 12288
    }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: bufd
spec:
  selector:
    matchLabels: {app: bufd}
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  template:
    metadata:
      labels: {app: bufd}
    spec:
      automountServiceAccountToken: false
      # Above the preStop pause and drain_timeout_ms together.
      terminationGracePeriodSeconds: 435
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: bufd
          image: bufd:0.1.0  # built from deploy/Dockerfile, and pushed to your registry
          args: [--config, /etc/bufd/bufd.json]
          ports:
            - {name: http, containerPort: 7433}
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 2
          # A node at max_connections fails /healthz. It should get no more traffic, but not be restarted.
          livenessProbe:
            tcpSocket: {port: http}
            periodSeconds: 10
          # Delays SIGTERM until the Service has removed the node from its endpoints.
          lifecycle:
            preStop:
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 14Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: settings, mountPath: /etc/bufd, readOnly: true}
            - {name: token, mountPath: /run/secrets/bufd, readOnly: true}
      volumes:
        - name: settings
          configMap: {name: bufd}
        - name: token
          secret: {secretName: bufd, defaultMode: 0440}
---
apiVersion: v1
kind: Service
metadata:
  name: bufd
spec:
  selector: {app: bufd}
  ports:
    - {name: http, port: 7433, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: bufd
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: bufd}
  minReplicas: 2
  maxReplicas: 16
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
  behavior:
    # Removing a node discards its cache, and requests arrive in bursts.
    scaleDown: {stabilizationWindowSeconds: 900}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: bufd
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: bufd}
