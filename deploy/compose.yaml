# A cluster on one machine. render-in-docker, beside this file, drives it.

x-tileray: &tileray
  image: ${TILERAY_IMAGE:-tileray}
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # With an init, a signal that a program does not handle still stops it.
  init: true

services:
  # Makes the key once. Its group may read it, for the sake of `render`.
  key:
    <<: *tileray
    command:
      - sh
      - -c
      - test -e "$$TILERAY_KEY" || tileray keygen && chmod 640 "$$TILERAY_KEY"
    volumes: ["key:/etc/tileray"]
    network_mode: none
    healthcheck: { disable: true }

  # Its health check is the image's. No port is published.
  worker:
    <<: *tileray
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        BASE: ${TILERAY_BASE:-debian:12-slim}
        PRESET: ${TILERAY_PRESET:-release}
    depends_on:
      key: { condition: service_completed_successfully }
    volumes: ["key:/etc/tileray:ro"]
    restart: on-failure

  render:
    <<: *tileray
    profiles: [render]
    entrypoint: [tileray]
    environment:
      # The name stands for all the workers, and is looked up again and again.
      TILERAY_WORKERS: worker
    user: ${TILERAY_USER:-7700:7700}
    group_add: ["7700"]
    volumes:
      - key:/etc/tileray:ro
      - type: bind
        source: ${TILERAY_FOLDER:-.}
        target: /scenes
    tmpfs: [/tmp]
    healthcheck: { disable: true }

networks:
  default: { internal: true }

volumes:
  key:
