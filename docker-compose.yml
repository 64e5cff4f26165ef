# Blackjack on the controller, and the SCADA FUXA with a view of it:  docker compose up --build
# The table is then at http://127.0.0.1:8080 and FUXA at http://127.0.0.1:1881.
#
# Anyone who reaches these ports may send commands, and FUXA's editor runs scripts. Keep them on loopback.
services:
  controller:
    build: .
    init: true
    command: >-
      plc run blackjack
      --modbus 0.0.0.0:5020 --opcua 0.0.0.0:4840 --web 0.0.0.0:8080
      --hostname controller --allow-anonymous-writes
    ports:
      - 127.0.0.1:5020:5020
      - 127.0.0.1:4840:4840
      - 127.0.0.1:8080:8080

  fuxa:
    build:
      context: .
      dockerfile: projects/blackjack/fuxa/Dockerfile
    init: true
    ports:
      - 127.0.0.1:1881:1881
    volumes:
      - fuxa:/data

  # Runs once. It keeps a project that FUXA already has, so edits outlive a restart.
  load:
    build: .
    command: >-
      python -m plc.bundled.blackjack.fuxa --load http://fuxa:1881
      --modbus controller:5020 --opcua opc.tcp://controller:4840
    healthcheck:
      disable: true
    depends_on:
      controller:
        condition: service_healthy
      fuxa:
        condition: service_healthy

volumes:
  fuxa:
