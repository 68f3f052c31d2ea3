# Parlour on PostgreSQL and Redis, at 127.0.0.1:8000 for nginx on the same machine.
# Put POSTGRES_PASSWORD, PARLOUR_URL and any other settings in a file called .env beside this one.

name: parlour

services:
  parlour:
    build: ..
    command: ["serve", "--host", "0.0.0.0", "--workers", "${WORKERS:-2}"]
    env_file: .env
    environment:
      DATABASE_URL: postgres://parlour:${POSTGRES_PASSWORD:?set it in .env, in letters and digits}@postgres/parlour
      REDIS_URL: redis://redis:6379/0
      PARLOUR_PROXIES: 172.29.71.1  # what comes through the published port seems to come from the gateway
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["data:/data"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}
    init: true
    stop_grace_period: 30s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: parlour
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "parlour"]
      interval: 3s
      retries: 20
    restart: unless-stopped

  redis:
    image: redis:7
    command: ["redis-server", "--save", ""]  # it holds nothing that must survive
    restart: unless-stopped

networks:
  default:
    ipam:
      config: [{subnet: 172.29.71.0/24, gateway: 172.29.71.1}]

volumes:
  data:
  postgres:
