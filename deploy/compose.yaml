# Copy env.example to .env and fill it in, then: docker compose up --build --detach
name: dnwm

x-environment: &environment
  DATABASE_URL: postgresql://dnwm:${POSTGRES_APP_PASSWORD:?}@postgres/dnwm
  CELERY_BROKER_URL: redis://redis/0
  DNWM_CACHE_URL: redis://redis/1
  DNWM_SITE_URL: https://${SITE_HOST:?}
  # The database passwords are left out, so that only `migrate` ever sees the owner's.
  DNWM_SECRET_KEY:
  DNWM_SIGNING_KEY:
  DNWM_PUBLISHER_NAME:
  DNWM_CORRECTIONS_CONTACT:
  DNWM_LICENCE:
  DNWM_TIME_ZONE:
  DNWM_SOURCE_REVIEW_DAYS:
  DNWM_EMAIL_URL:
  DNWM_EMAIL_FROM:
  DNWM_WEB_PROCESSES:
  DNWM_WEB_THREADS:
  DNWM_WORKER_THREADS:

x-dnwm: &dnwm
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment: *environment
  volumes: [data:/data]
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  restart: unless-stopped
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_started}

services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
      POSTGRES_OWNER_PASSWORD: ${POSTGRES_OWNER_PASSWORD:?}
      POSTGRES_APP_PASSWORD: ${POSTGRES_APP_PASSWORD:?}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./database.sql:/docker-entrypoint-initdb.d/database.sql:ro
    healthcheck:
      # Over TCP, which is off while the image is still running database.sql.
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 2s
      retries: 30
    restart: unless-stopped

  redis:
    image: redis:7
    # It holds only wake-ups and rate limits.
    command: [redis-server, --save, ""]
    restart: unless-stopped

  migrate:
    <<: *dnwm
    command: [migrate]
    environment:
      <<: *environment
      DATABASE_URL: postgresql://dnwm_owner:${POSTGRES_OWNER_PASSWORD:?}@postgres/dnwm
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *dnwm
    command: [web, --host, 0.0.0.0]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as web; web.urlopen("http://127.0.0.1:8000/healthz", timeout=5)
      interval: 10s

  worker:
    <<: *dnwm
    command: [worker]

  scheduler:
    <<: *dnwm
    command: [scheduler]

  proxy:
    image: nginx:stable
    environment:
      SITE_HOST: ${SITE_HOST:?}
      UPSTREAM: web:8000
      TLS_DIR: /etc/dnwm/tls
    ports: ["80:80", "443:443"]
    volumes:
      - ./nginx.conf.template:/etc/nginx/templates/default.conf.template:ro
      - ${TLS_DIR:?}:/etc/dnwm/tls:ro
    restart: unless-stopped
    depends_on:
      # nginx looks up the web server's address only when it starts.
      web: {condition: service_healthy, restart: true}

volumes:
  data:
  postgres:
