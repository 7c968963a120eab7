# docker compose up: the dashboard with its sample jobs. Its log prints the sign-in link.
services:
  lens:
    build: .
    restart: unless-stopped
    ports:
      - "127.0.0.1:8090:8090"
    volumes:
      - lens-data:/data

volumes:
  lens-data:
