"""Prints merged trees from Kafka with nothing of Rankgrove's but Chunk.avsc and MergedTree.avsc."""

import argparse
import contextlib
import io
import json
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import fastavro
from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaException, TopicPartition

SCHEMAS = Path(__file__).resolve().parents[2] / "schemas/src/main/resources/io/rankgrove/schemas"
TOPIC = "rankgrove.merged"


def decoder(schema_file: Path) -> Callable[[bytes], Any]:
    schema = fastavro.parse_schema(json.loads(schema_file.read_bytes()))
    canonical = fastavro.schema.to_parsing_canonical_form(schema)
    header = b"\xc3\x01" + bytes.fromhex(fastavro.schema.fingerprint(canonical, "CRC-64-AVRO"))

    def decode(record: bytes) -> Any:
        if not record.startswith(header):
            sys.exit(f"a record was not written with {schema_file}; use the server's release")
        return fastavro.schemaless_reader(io.BytesIO(record[len(header) :]), schema, None)

    return decode


def changes(consumer: Consumer, schemas: Path) -> Iterator[tuple[str, Any]]:
    """Each whole tree with its job, or None for a job that was deleted."""
    decode_chunk = decoder(schemas / "Chunk.avsc")
    decode_tree = decoder(schemas / "MergedTree.avsc")
    begun: dict[str, list[Any]] = {}
    while True:
        message = consumer.poll(1)
        if message is None:
            continue
        if message.error():
            raise KafkaException(message.error())
        job, index = (message.key() or b"").decode().rsplit("/", 1)
        value = message.value()
        if index == "0":
            begun[job] = []
        if value is None:
            if index == "0":
                del begun[job]
                yield job, None
            continue
        chunk, chunks = decode_chunk(value), begun.get(job, [])
        # Compaction may have left chunks of a version whose first one is gone.
        if chunk["index"] != len(chunks) or (chunks and chunk["version"] != chunks[0]["version"]):
            continue
        chunks.append(chunk)
        if len(chunks) == chunk["count"]:
            yield job, decode_tree(b"".join(part["payload"] for part in begun.pop(job)))


def show(tree: Any) -> None:
    metrics = tree["metrics"]
    inclusive = {metric["name"]: at for at, metric in enumerate(metrics) if metric["inclusive"]}
    shown = inclusive.get("time (inc)", min(inclusive.values(), default=0))
    title = f", mean and max of {metrics[shown]['name']}" if metrics else ""
    lines = [f"{tree['job']}: {tree['state']}{title}"]
    for path in tree["paths"]:
        numbers = next(
            (
                f"{measure['mean']:9.3f} {measure['max']:9.3f} on rank {measure['maxRank']:<4}"
                for measure in path["measures"]
                if measure["metric"] == shown
            ),
            "",
        )
        lines.append(f"{numbers:32} {'  ' * path['depth']}{path['label']}")
    for line in lines:
        print(re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", line), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "job", nargs="?", help="follow this job until it is complete, or all runs of this name"
    )
    parser.add_argument("--bootstrap", default="127.0.0.1:9092")
    parser.add_argument("--schemas", type=Path, default=SCHEMAS, help="where the .avsc files are")
    options = parser.parse_args()

    settings = {
        "bootstrap.servers": options.bootstrap,
        "isolation.level": "read_committed",
        # The library wants a group, but this consumer joins none and stores no offsets.
        "group.id": "rankgrove-example",
        "enable.auto.commit": False,
    }
    with contextlib.closing(Consumer(settings)) as consumer:
        partitions = consumer.list_topics(TOPIC, timeout=30).topics[TOPIC].partitions
        consumer.assign([TopicPartition(TOPIC, number, OFFSET_BEGINNING) for number in partitions])
        for job, tree in changes(consumer, options.schemas):
            if options.job not in (None, job, job.partition("@")[0]):
                continue
            if tree is None:
                print(f"{job}: deleted", flush=True)
                continue
            show(tree)
            if options.job == job and tree["state"] == "complete":
                return


if __name__ == "__main__":
    try:
        main()
    except KafkaException as error:
        sys.exit(f"cannot read {TOPIC}: {error.args[0].str()}")
    except KeyboardInterrupt:
        sys.exit(130)
