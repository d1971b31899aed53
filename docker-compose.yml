# Put your own changes, such as another port, in docker-compose.override.yml, which git ignores.

name: combat-analyzer

services:
  app:
    build: .
    restart: unless-stopped
    depends_on:
      folders:
        condition: service_completed_successfully
    ports:
      - "27082:27082"
    env_file:
      - path: .env
        required: false
    # These win over .env, whose values are for running outside a container.
    environment:
      APP_DIR: /app
      BIND_ADDR: 0.0.0.0:27082
    # For OLLAMA_HOST=http://host.docker.internal:11434
    extra_hosts:
      - host.docker.internal:host-gateway
    volumes:
      - data:/app/data
      - ./snapshots:/app/snapshots
      - ./analysis-logs:/app/analysis-logs
      - ./prompts:/app/prompts
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    logging:
      driver: local

  # Runs before each start and exits. The folders stay yours, and the app's group may write to them.
  folders:
    build: .
    user: "0:0"
    network_mode: none
    healthcheck:
      disable: true
    entrypoint: ["sh", "-c", "chgrp -hR 1000 /folders/* && chmod -R g+rwX /folders/*"]
    volumes:
      - ./snapshots:/folders/snapshots
      - ./analysis-logs:/folders/analysis-logs
      - ./prompts:/folders/prompts

volumes:
  data:
