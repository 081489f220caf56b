# compose.yaml builds and runs this. Without Compose:
# docker build -t nardbot .
# docker run -d --name nardbot --restart unless-stopped --stop-timeout 30 --env-file .env -v nardbot:/data nardbot

FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/nardbot && /opt/nardbot/bin/pip install --no-cache-dir '/source[postgresql,cjk]'

FROM python:3.11-slim
COPY --from=build /opt/nardbot /opt/nardbot
COPY --from=cloudflare/cloudflared:latest /usr/local/bin/cloudflared /usr/local/bin/cloudflared
COPY deploy/entrypoint.sh /opt/nardbot/entrypoint.sh
# /secret is for a volume that several containers share, as in deploy/compose.yaml.
RUN useradd --system --uid 999 --home-dir /data nardbot && install -d -o nardbot -m 700 /data /secret /var/cache/nardbot

ENV PATH=/opt/nardbot/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    NARDBOT_DATABASE=/data/nardbot.db \
    NARDBOT_SECRET_FILE=/data/nardbot.secret \
    NARDBOT_REQUIRE_TOKEN=true \
    NUMBA_CACHE_DIR=/var/cache/nardbot
USER nardbot
WORKDIR /data
RUN nardbot compile
VOLUME /data
ENTRYPOINT ["sh", "/opt/nardbot/entrypoint.sh"]
