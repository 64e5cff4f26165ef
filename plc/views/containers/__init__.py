"""A project or a system as containers, for Docker Compose or Kubernetes."""
