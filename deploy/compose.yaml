# One Kafka broker, and two instances that share its partitions. After 'mvn package':
#   export RANKGROVE_TOKEN=$(openssl rand -hex 24)
#   docker compose -f deploy/compose.yaml up --build --wait
name: rankgrove

x-instance: &instance
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 1m
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on: [kafka]
  environment:
    RANKGROVE_TOKEN: ${RANKGROVE_TOKEN:?set it to a secret of your own}
    RANKGROVE_BOOTSTRAP: kafka:9092
    RANKGROVE_STANDBYS: "1"

services:
  # It asks for no login, so its port is not published.
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    stop_grace_period: 1m
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://0.0.0.0:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      # Kafka's defaults want three brokers.
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
      KAFKA_TRANSACTION_STATE_LOG_NUM_PARTITIONS: "1"
      # With no replica, only the disk stands behind an acknowledgement.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: "1"
    volumes: ["kafka:/var/lib/kafka/data"]

  rankgrove-1:
    <<: *instance
    command: [serve, --advertise, rankgrove-1]
    ports: ["127.0.0.1:7480:7480"]
    volumes: ["rankgrove-1:/var/lib/rankgrove"]

  rankgrove-2:
    <<: *instance
    command: [serve, --advertise, rankgrove-2]
    ports: ["127.0.0.1:7481:7480"]
    volumes: ["rankgrove-2:/var/lib/rankgrove"]

volumes:
  kafka:
  rankgrove-1:
  rankgrove-2:
