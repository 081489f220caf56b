# Three processes, PostgreSQL, and a proxy that gets its own certificate.
#
# Point a domain at this machine. In the .env file of the project's folder, put the tokens and these two:
#   NARDBOT_DOMAIN=board.example.org
#   POSTGRES_PASSWORD=letters-and-digits
# Then, in that folder:
#   docker compose --env-file .env -f deploy/compose.yaml up -d --build

name: nardbot

services:
  bot:
    build: ..
    env_file: ../.env
    environment:
      NARDBOT_DATABASE: postgresql://nardbot@database/nardbot
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      NARDBOT_SECRET_FILE: /secret/nardbot.secret
      NARDBOT_WEB_URL: https://${NARDBOT_DOMAIN:?set it in .env}
      NARDBOT_WEB_LISTEN: 0.0.0.0:8080
      NARDBOT_METRICS_LISTEN: 0.0.0.0:9024
      NARDBOT_DISCORD_SHARDS: 3
    volumes:
      - secret:/secret
    deploy:
      replicas: 3
    depends_on:
      database:
        condition: service_healthy
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:9024/health')"]
      interval: 15s
      start_period: 1m
    restart: unless-stopped
    stop_grace_period: 30s

  database:
    image: postgres:15
    environment:
      POSTGRES_USER: nardbot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=nardbot]
      interval: 5s
    restart: unless-stopped

  proxy:
    image: caddy:2
    environment:
      NARDBOT_DOMAIN: ${NARDBOT_DOMAIN:?set it in .env}
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped

volumes:
  database:
  certificates:
  secret:
