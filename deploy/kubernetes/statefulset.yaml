# Lasting worlds. Each pod is a separate server with its own volume; nothing balances between them.
# Set the image, and make the key that signs tokens, first:
#   openssl rand -hex 32 > secret && kubectl create secret generic switchback --from-file=secret
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: switchback
spec:
  serviceName: switchback
  replicas: 2
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: switchback}
  template:
    metadata:
      labels: {app.kubernetes.io/name: switchback}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # their variables would start with SWITCHBACK_, like the server's own
      terminationGracePeriodSeconds: 60 # the drain, and then time to store every world
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: switchback
          image: switchback:0.1.0
          args:
            - --data=/data/worlds
            - --secret-file=/secrets/secret
            - --drain=5
            - --log-format=json
          ports:
            - {name: game, containerPort: 7878}
          # /healthz answers while worlds load, so a long recovery needs no startup probe.
          livenessProbe:
            httpGet: {path: /healthz, port: game}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          # With --tls-cert, add `scheme: HTTPS` here.
          readinessProbe:
            httpGet: {path: /readyz, port: game}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          # No CPU limit: throttling makes ticks late.
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: secret, mountPath: /secrets, readOnly: true}
      volumes:
        - name: secret
          secret: {secretName: switchback, defaultMode: 0440}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
---
# Gives each pod a name inside the cluster: switchback-0.switchback, switchback-1.switchback.
apiVersion: v1
kind: Service
metadata:
  name: switchback
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: switchback}
  ports:
    - {name: game, port: 7878, targetPort: game}
---
# One Service a pod, for players: put an Ingress in front of each, or make it a LoadBalancer.
apiVersion: v1
kind: Service
metadata:
  name: switchback-0
spec:
  selector: {statefulset.kubernetes.io/pod-name: switchback-0}
  ports:
    - {name: game, port: 7878, targetPort: game}
---
apiVersion: v1
kind: Service
metadata:
  name: switchback-1
spec:
  selector: {statefulset.kubernetes.io/pod-name: switchback-1}
  ports:
    - {name: game, port: 7878, targetPort: game}
