# docker compose -f deploy/compose.yaml up --build
# The log gives the viewer's address, with an admin token in it.
name: switchback
services:
  switchback:
    build: ..
    image: switchback
    command: [--demo] # runs only while the default world is empty
    ports:
      - 127.0.0.1:7878:7878 # add TLS before opening this to other machines
    volumes:
      - worlds:/data
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ulimits:
      nofile: 65536
    stop_grace_period: 1m # time to store large worlds
    restart: unless-stopped
volumes:
  worlds:
