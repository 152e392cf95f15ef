# Migrates the database and publishes the built-in art. Every server does both as it starts, and each happens
# once however many try, so nothing waits for this Job: it is where a release's failure to start shows by itself.
apiVersion: batch/v1
kind: Job
metadata:
  name: startup
spec:
  backoffLimit: 4
  # A Job cannot be changed, so it makes way for the next release's.
  ttlSecondsAfterFinished: 300
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        - &step
          name: migrate
          image: wardrobe
          args: [migrate]
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: wardrobe}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      containers:
        - <<: *step
          name: seed
          args: [seed]
