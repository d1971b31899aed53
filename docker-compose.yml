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
    # :z lets both containers into the folders on a host with SELinux, and does nothing elsewhere.
    volumes:
      - data:/app/data
      - ./snapshots:/app/snapshots:z
      - ./analysis-logs:/app/analysis-logs:z
      - ./prompts:/app/prompts:z
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    logging:
      driver: json-file
      options:
        max-size: 10m

  # Runs before each start and exits. The folders stay yours, and the app's group may write to them.
  folders:
    build: .
    user: "0:0"
    network_mode: none
    healthcheck:
      disable: true
    entrypoint: ["sh", "-c", "chgrp -hR 1000 /folders/* && chmod -R g+rwX /folders/*"]
    volumes:
      - ./snapshots:/folders/snapshots:z
      - ./analysis-logs:/folders/analysis-logs:z
      - ./prompts:/folders/prompts:z

volumes:
  data:
