"""Sends a small job to Kafka with nothing of Rankgrove's but Fragment.avsc."""

import argparse
import io
import json
import sys
import uuid
from pathlib import Path
from typing import Any

import fastavro
from confluent_kafka import KafkaError, Producer

SCHEMAS = Path(__file__).resolve().parents[2] / "schemas/src/main/resources/io/rankgrove/schemas"
RANKS_OF_A_GROUP = 32
STEPS = 3


def fragment(job: str, rank: int, ranks: int, source: str, step: int) -> dict[str, Any]:
    """What one step adds on one rank. Fields that are left out take the schema's defaults."""
    solve = 2.0 + rank
    return {
        "job": job,
        "rank": rank,
        "rankCount": ranks,
        "source": source,
        "sequence": step,
        "last": step == STEPS - 1,
        "shape": {"labels": ["main", "solve", "exchange"], "parents": [-1, 0, 0]},
        "columns": [{"name": "time (inc)", "unit": "sec", "values": [solve + 1.5, solve, 1.0]}],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job")
    parser.add_argument("--ranks", type=int, default=4)
    parser.add_argument("--bootstrap", default="127.0.0.1:9092")
    parser.add_argument("--schemas", type=Path, default=SCHEMAS, help="where the .avsc files are")
    options = parser.parse_args()

    schema = fastavro.parse_schema(json.loads((options.schemas / "Fragment.avsc").read_bytes()))
    canonical = fastavro.schema.to_parsing_canonical_form(schema)
    header = b"\xc3\x01" + bytes.fromhex(fastavro.schema.fingerprint(canonical, "CRC-64-AVRO"))

    producer = Producer(
        {
            "bootstrap.servers": options.bootstrap,
            "partitioner": "murmur2_random",
            "enable.idempotence": True,
            "message.timeout.ms": 30_000,
        }
    )
    outcomes: list[KafkaError | None] = []
    for rank in range(options.ranks):
        source = uuid.uuid4().hex
        for step in range(STEPS):
            body = io.BytesIO()
            record = fragment(options.job, rank, options.ranks, source, step)
            fastavro.schemaless_writer(body, schema, record)
            producer.produce(
                "rankgrove.fragments",
                key=f"{options.job}/{rank // RANKS_OF_A_GROUP}",
                value=header + body.getvalue(),
                on_delivery=lambda error, _: outcomes.append(error),
            )
    producer.flush()
    for error in filter(None, outcomes):
        sys.exit(f"{options.bootstrap} did not store every fragment: {error.str()}")
    print(f"sent {len(outcomes)} fragments")


if __name__ == "__main__":
    main()
