# `docker compose up` serves Rouleau at http://localhost:8000. See docs/hosting.md.
# The host token: docker compose exec rouleau cat /secrets/host_token
# The admin token: docker compose exec rouleau cat /secrets/admin_token
name: rouleau

services:
  rouleau:
    build: .
    command: [rouleau, serve, --host, 0.0.0.0, --port, "8000", --workers, "${WORKERS:-2}"]
    environment:
      ROULEAU_DATABASE_URL: postgresql://rouleau@postgres/rouleau
      PGPASSFILE: /secrets/pgpass
      ROULEAU_HOST_TOKEN_FILE: /secrets/host_token
      ROULEAU_HOST_TOKEN: ${ROULEAU_HOST_TOKEN:-}
      ROULEAU_ADMIN_TOKEN_FILE: /secrets/admin_token
      ROULEAU_ADMIN_TOKEN: ${ROULEAU_ADMIN_TOKEN:-}
      ROULEAU_PUBLIC_URL: ${ROULEAU_PUBLIC_URL:-}
      ROULEAU_QUOTA_MB: ${ROULEAU_QUOTA_MB:-}
      ROULEAU_MAX_FORKS: ${ROULEAU_MAX_FORKS:-}
      ROULEAU_RATE_LIMIT: ${ROULEAU_RATE_LIMIT:-}
      ROULEAU_CORS_ORIGINS: ${ROULEAU_CORS_ORIGINS:-}
      ROULEAU_LOG_LEVEL: ${ROULEAU_LOG_LEVEL:-}
      # A proxy on this machine arrives from Docker's own network.
      ROULEAU_TRUSTED_PROXIES: ${ROULEAU_TRUSTED_PROXIES:-172.16.0.0/12,192.168.0.0/16}
    ports:
      - ${LISTEN:-127.0.0.1:8000}:8000
    volumes:
      - secrets:/secrets:ro
    depends_on:
      postgres:
        condition: service_healthy
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from http.client import HTTPConnection as H; c = H('127.0.0.1', 8000); c.request('GET', '/healthz'); assert c.getresponse().status == 200
      interval: 10s
      timeout: 10s
      start_period: 60s
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 20s
    restart: unless-stopped
    logging: &rotated
      driver: local

  postgres:
    image: &postgres postgres:17
    environment:
      POSTGRES_USER: rouleau
      POSTGRES_PASSWORD_FILE: /secrets/postgres_password
    volumes:
      - database:/var/lib/postgresql/data
      - secrets:/secrets:ro
    depends_on:
      secrets:
        condition: service_completed_successfully
    healthcheck:
      # Over TCP: while the database is first set up, only its Unix socket answers.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, rouleau]
      interval: 5s
      start_period: 60s
    shm_size: 256mb
    restart: unless-stopped
    logging: *rotated

  # Generates the secrets on the first start, and keeps them on every later one.
  secrets:
    image: *postgres
    working_dir: /secrets
    entrypoint:
      - sh
      - -euc
      - |
        umask 077
        for name in postgres_password host_token admin_token; do
          [ -s $$name ] || od -An -N32 -tx1 /dev/urandom | tr -d ' \n' > $$name
        done
        echo "*:*:*:rouleau:$$(cat postgres_password)" > pgpass
        chown 10001 host_token admin_token pgpass
        chown postgres postgres_password
    volumes:
      - secrets:/secrets
    network_mode: none

volumes:
  database:
  secrets:
