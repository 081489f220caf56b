# The whole bot in one container, on SQLite. Its settings, database and secret are in the volume.
#
#   docker compose run --rm --build bot setup
#   docker compose up -d
#
# deploy/compose.yaml is for several processes on PostgreSQL.

name: nardbot-single

services:
  bot:
    build: .
    volumes:
      - data:/data
    restart: unless-stopped
    stop_grace_period: 30s

volumes:
  data:
