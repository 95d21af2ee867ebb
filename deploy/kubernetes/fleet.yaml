# Matches: an Agones Fleet of servers that store nothing. The server finds Agones's sidecar through
# AGONES_SDK_HTTP_PORT. Set the image, and make the secret as for statefulset.yaml, first.
# Agones gives each pod a hostPort, so the namespace's Pod Security level must be `privileged`.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: switchback-matches
spec:
  replicas: 2
  template:
    spec:
      ports:
        - {name: game, portPolicy: Dynamic, containerPort: 7878, protocol: TCP}
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      template:
        spec:
          enableServiceLinks: false
          securityContext:
            fsGroup: 65532
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: switchback
              image: switchback:0.1.0
              args:
                - --memory
                - --secret-file=/secrets/secret
                - --log-format=json
              resources:
                requests: {cpu: 250m, memory: 128Mi}
                limits: {memory: 512Mi}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: secret, mountPath: /secrets, readOnly: true}
          volumes:
            - name: secret
              secret: {secretName: switchback, defaultMode: 0440}
