services:
  server:
    build:
      context: .
      args:
        BASE_IMAGE: ${BASE_IMAGE:-python:3.13-slim}
    image: twinwell-server
    restart: unless-stopped
    ports:
      - "${TWINWELL_PORT:-10420}:${TWINWELL_PORT:-10420}"
    environment:
      TWINWELL_PORT: ${TWINWELL_PORT:-10420}
      TWINWELL_PASSWORD: ${TWINWELL_PASSWORD:-}
      TWINWELL_OPEN: ${TWINWELL_OPEN:-0}
      TWINWELL_WEB: ${TWINWELL_WEB:-1}
      TWINWELL_PUBLIC_URL: ${TWINWELL_PUBLIC_URL:-}
      TWINWELL_TRUSTED_PROXY: ${TWINWELL_TRUSTED_PROXY:-}
      TWINWELL_WEBHOOK: ${TWINWELL_WEBHOOK:-}
    volumes:
      - data:/data
    healthcheck:
      test: ["CMD", "tetris-server", "--check"]
      interval: 30s
      timeout: 10s
      start_period: 10s
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    logging:
      options:
        max-size: 10m
        max-file: "3"

volumes:
  data:
