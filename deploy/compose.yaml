# Untried: it passes `docker compose config`, but has never been started. See docs/hosting.md.
name: moodlens

services:
  app:
    build: { context: .., dockerfile: deploy/Containerfile }
    env_file: .env
    environment:
      DATABASE_URL: postgres://moodlens:${SERVICE_PASSWORD:?set it in deploy/.env}@postgres/moodlens
      REDIS_URL: redis://:${SERVICE_PASSWORD}@redis:6379/0
      MOODLENS_PROXIES: 172.16.0.0/12,192.168.0.0/16 # Docker's networks; the app publishes no port
    volumes: ["data:/data", "backups:/backups"]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }
    stop_grace_period: 30s # running turns end first
    restart: unless-stopped

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: moodlens
      POSTGRES_PASSWORD: ${SERVICE_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=moodlens]
      interval: 2s
      retries: 30
    restart: unless-stopped

  redis:
    image: redis:7
    command: [redis-server, --save, "", --requirepass, "${SERVICE_PASSWORD}"] # it holds nothing worth keeping
    restart: unless-stopped

  proxy:
    image: caddy:2
    command: [caddy, reverse-proxy, --from, "${MOODLENS_HOSTS:?set it in deploy/.env}", --to, "app:8000"]
    ports: ["80:80", "443:443"]
    volumes: ["certificates:/data"]
    depends_on: [app]
    restart: unless-stopped

volumes:
  data:
  backups:
  postgres:
  certificates:
