# Copy env.example to .env and fill it in, then: docker compose up --build --detach
name: dnwm

x-environment: &environment
  # No TLS, since PostgreSQL and Redis are reached only over Compose's own network.
  DATABASE_URL: postgresql://dnwm:${POSTGRES_APP_PASSWORD:?}@postgres/dnwm?sslmode=disable
  CELERY_BROKER_URL: redis://redis/0
  DNWM_CACHE_URL: redis://redis/1
  DNWM_SITE_URL: https://${SITE_HOST:?}
  # The database passwords are left out, so that only `migrate` and `restore` see the owner's.
  DNWM_SECRET_KEY:
  DNWM_SIGNING_KEY:
  DNWM_PUBLISHER_NAME:
  DNWM_CORRECTIONS_CONTACT:
  DNWM_LICENCE:
  DNWM_TIME_ZONE:
  DNWM_SOURCE_REVIEW_DAYS:
  DNWM_EMAIL_URL:
  DNWM_EMAIL_FROM:
  DNWM_PROXY_COUNT:
  DNWM_WEB_PROCESSES:
  DNWM_BACKUP_DAYS:
  DNWM_WEB_THREADS:
  DNWM_WORKER_THREADS:

# Docker's default driver never rotates a log. This one keeps 100 MB for each container.
x-logging: &logging
  driver: local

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
  logging: *logging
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
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, postgres]
      interval: 2s
      retries: 30
    restart: unless-stopped
    logging: *logging

  redis:
    image: redis:7
    # It holds only wake-ups and rate limits.
    command: [redis-server, --save, ""]
    restart: unless-stopped
    logging: *logging

  migrate: &as-owner
    <<: *dnwm
    command: [migrate]
    environment:
      <<: *environment
      DATABASE_URL: postgresql://dnwm_owner:${POSTGRES_OWNER_PASSWORD:?}@postgres/dnwm?sslmode=disable
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  # docker compose run --rm -T restore < register.zip
  restore:
    <<: *as-owner
    profiles: [restore]
    # From standard input, because the container's user cannot read a private file of the host's.
    entrypoint: [sh, -c]
    command:
      - |
        archive="$$DNWM_DATA_DIR/restoring.zip"
        trap 'rm -f "$$archive"' EXIT
        cat > "$$archive" && dnwm restore "$$archive"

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
    networks: [default, outside]
    ports: ["80:80", "443:443"]
    volumes:
      - ./nginx.conf.template:/etc/nginx/templates/default.conf.template:ro
      - ${TLS_DIR:?}:/etc/dnwm/tls:ro
      - /var/www/certbot:/var/www/certbot:ro
    restart: unless-stopped
    logging: *logging
    depends_on:
      # nginx looks up the web server's address only when it starts.
      web: {condition: service_healthy, restart: true}

networks:
  outside:
    # Otherwise every IPv6 visitor arrives from Docker's own address, and they share a rate limit.
    enable_ipv6: ${IPV6:-true}

volumes:
  data:
  postgres:
