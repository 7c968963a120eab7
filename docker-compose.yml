# docker compose up: the dashboard with its sample jobs. Its log prints the sign-in link.
# docker compose --profile flink up: also a Flink cluster on port 8081 that runs the sample as SQL, watched on port 8091.

x-flink: &flink
  image: flink:2.2.0
  profiles: [flink]
  environment:
    FLINK_PROPERTIES: |
      jobmanager.rpc.address: jobmanager
      rest.address: jobmanager
      web.submit.enable: false
      taskmanager.numberOfTaskSlots: 2
      execution.checkpointing.dir: file:///var/tmp/checkpoints
      execution.checkpointing.savepoint-dir: file:///var/tmp/savepoints
  volumes:
    # A new volume takes the permissions of the folder that it covers, and Flink's user may write to this one.
    - flink-state:/var/tmp

services:
  lens:
    build: .
    ports:
      - "127.0.0.1:8090:8090"
    volumes:
      - lens-data:/data

  lens-flink:
    build: .
    profiles: [flink]
    environment:
      CHECKPOINT_LENS_FLINK: compose=http://jobmanager:8081
      CHECKPOINT_LENS_PORT: "8091"
    ports:
      - "127.0.0.1:8091:8091"
    volumes:
      - lens-flink-data:/data

  jobmanager:
    <<: *flink
    command: jobmanager
    ports:
      - "127.0.0.1:8081:8081"

  taskmanager:
    <<: *flink
    command: taskmanager
    depends_on: [jobmanager]

  submit:
    <<: *flink
    depends_on: [taskmanager]
    volumes:
      - ./deploy/flink:/sql:ro
    command:
      - sh
      - -c
      - |
        until running=$$(bin/flink list --running); do sleep 2; done
        echo "$$running" | grep -q unique-visitors || bin/sql-client.sh -f /sql/unique-visitors.sql

volumes:
  lens-data:
  lens-flink-data:
  flink-state:
