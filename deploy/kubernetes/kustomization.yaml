apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - workers.yaml
  - render-job.yaml
images:
  # Where you pushed the image. Workers and Job must run the same build.
  - name: tileray
    newName: registry.example.com/tileray
    newTag: 0.3.0
