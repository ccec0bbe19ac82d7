# EBBING_TOKEN=choose-a-secret docker compose up
# Add --scale worker=4 for more workers, or --profile gpu for one on a GPU.

x-environment: &environment
  EBBING_HOME: /data
  EBBING_DATABASE_URL: postgresql+psycopg://ebbing:${EBBING_DATABASE_PASSWORD:-ebbing}@postgres:5432/ebbing
  EBBING_BROKER_URL: redis://redis:6379/0
  EBBING_STORE_URL: /data/store
  EBBING_URL: http://api:8000
  EBBING_TOKEN: ${EBBING_TOKEN:?Set EBBING_TOKEN to a secret. The API and the web app ask for it.}
  EBBING_ALLOWED_HOSTS: api,${EBBING_ALLOWED_HOSTS:-}
  EBBING_MIRROR: ${EBBING_MIRROR:-}

x-ebbing: &ebbing
  build: .
  init: true
  restart: unless-stopped
  environment: *environment

x-health: &health
  interval: 10s
  timeout: 10s
  retries: 6
  start_period: 30s

x-worker: &worker
  <<: *ebbing
  command: [ebbing, worker]
  volumes: ["data:/data"]
  depends_on:
    api: {condition: service_healthy}
  healthcheck:
    <<: *health
    # A busy worker answers no Celery ping, so look for its heartbeat.
    test: [CMD-SHELL, 'ebbing workers --json | grep -qF "\"$$(hostname):"']

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: ebbing
      POSTGRES_PASSWORD: ${EBBING_DATABASE_PASSWORD:-ebbing}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *health
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, ebbing]

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes"]
    volumes: ["redis:/data"]
    healthcheck:
      <<: *health
      test: [CMD, redis-cli, ping]

  api:
    <<: *ebbing
    command: [ebbing, api, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["data:/data"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/api/v1/health')"]

  ui:
    <<: *ebbing
    command: [ebbing, ui, --host, 0.0.0.0, --port, "8501"]
    ports: ["127.0.0.1:8501:8501"]
    depends_on:
      api: {condition: service_healthy}
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8501/_stcore/health')"]

  worker: *worker

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    build:
      context: .
      args: {TORCH_INDEX: "https://pypi.org/simple"}
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

volumes:
  data:
  postgres:
  redis:
