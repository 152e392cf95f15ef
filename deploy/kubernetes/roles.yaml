# A Deployment for each role, completed by role-pod.yaml. The Services have the names that nginx.conf uses.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: command
  labels: {app.kubernetes.io/name: wardrobe}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: command}
  template:
    metadata:
      labels: {app.kubernetes.io/component: command}
    spec:
      containers:
        - {name: wardrobe, args: [serve, --roles, command]}
---
apiVersion: v1
kind: Service
metadata:
  name: command
spec:
  selector: {app.kubernetes.io/component: command}
  ports: [{name: http, port: 8080}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: query
  labels: {app.kubernetes.io/name: wardrobe}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: query}
  template:
    metadata:
      labels: {app.kubernetes.io/component: query}
    spec:
      containers:
        - {name: wardrobe, args: [serve, --roles, query]}
---
apiVersion: v1
kind: Service
metadata:
  name: query
spec:
  selector: {app.kubernetes.io/component: query}
  ports: [{name: http, port: 8080}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: projector
  labels: {app.kubernetes.io/name: wardrobe}
spec:
  # One leads, and the other stands by.
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: projector}
  template:
    metadata:
      labels: {app.kubernetes.io/component: projector}
    spec:
      containers:
        - {name: wardrobe, args: [serve, --roles, projector]}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  labels: {app.kubernetes.io/name: wardrobe}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: gateway}
  template:
    metadata:
      labels: {app.kubernetes.io/component: gateway}
    spec:
      containers:
        - {name: wardrobe, args: [serve, --roles, gateway]}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  selector: {app.kubernetes.io/component: gateway}
  ports: [{name: http, port: 8080}]
