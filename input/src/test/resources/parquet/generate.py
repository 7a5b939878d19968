"""Writes the files in this folder from made-up rows. It needs pyarrow, polars and duckdb on the PATH.

expected.tsv has each value's text, worked out here and not by any Parquet reader.
"""
import base64, datetime, decimal, json, os, random, subprocess, uuid

import polars
import pyarrow as pa
import pyarrow.parquet as pq
import pyarrow.parquet.encryption as encryption

os.chdir(os.path.dirname(os.path.abspath(__file__)))
decimal.getcontext().prec = 80
rng = random.Random(1)
ROWS = 150
EPOCH = datetime.datetime(1970, 1, 1)
WORDS = ["a", "é", "日本", 'say "hi"', "a.b", "back\\slash", "x" * 40]


def maybe(value):
    return None if rng.random() < 0.2 else value


def integer(bits, signed=True):
    low = -(1 << bits - 1) if signed else 0
    high = low + (1 << bits) - 1
    return lambda: rng.choice([low, high, rng.randint(low, high) >> rng.randrange(bits)])


def fixed(digits, scale):
    return lambda: decimal.Decimal(rng.randint(1 - 10**digits, 10**digits - 1) // 10 ** rng.randrange(digits)).scaleb(-scale)


def plain(number):
    return format(decimal.Decimal(str(number)).normalize(), "f") if number else "0"


def moment(digits):
    def count():
        value = rng.randint(-2 * 10 ** (9 + digits), 4 * 10 ** (9 + digits))
        return value - value % 10 ** rng.choice(range(0, digits + 1, 3))
    return count


def iso(digits, zone=""):
    def text(count):
        seconds, nanos = divmod(count * 10 ** (9 - digits), 10**9)
        fraction = f".{nanos:09}".removesuffix("000").removesuffix("000").removesuffix(".000")
        return (EPOCH + datetime.timedelta(seconds=seconds)).isoformat() + fraction + zone
    return text


def some(item):
    return [maybe(item()) for _ in range(rng.randrange(4))]


def word():
    return rng.choice(WORDS)


def as_json(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


# Each column's type, a maker of its values, and a value's text.
COLUMNS = {
    "int8": (pa.int8(), integer(8), str),
    "int32": (pa.int32(), integer(32), str),
    "int64": (pa.int64(), integer(64), str),
    "uint8": (pa.uint8(), integer(8, False), str),
    "uint32": (pa.uint32(), integer(32, False), str),
    "uint64": (pa.uint64(), integer(64, False), str),
    "flag": (pa.bool_(), lambda: rng.random() < 0.5, as_json),
    "half": (pa.float16(), lambda: rng.randint(-99, 99) / 8, plain),
    "float": (pa.float32(), lambda: rng.randint(-999, 999) / 10, plain),
    "double": (pa.float64(), lambda: rng.randint(-9999, 9999) / 100, plain),
    "price": (pa.decimal128(9, 2), fixed(9, 2), plain),
    "sum": (pa.decimal128(18, 0), fixed(18, 0), plain),
    "huge": (pa.decimal128(38, 10), fixed(38, 10), plain),
    "word": (pa.string(), word, str),
    "url": (pa.string(), lambda: f"/articles/{rng.randrange(10**4)}", str),
    "bytes": (pa.binary(3), lambda: b"%03d" % rng.randrange(999), bytes.decode),
    "uuid": (pa.uuid(), lambda: rng.randbytes(16), lambda value: str(uuid.UUID(bytes=value))),
    "date": (pa.date32(), lambda: rng.randint(-30000, 30000), lambda days: iso(0)(86400 * days)[:10]),
    "clock": (pa.time64("us"), lambda: moment(6)() % (86400 * 10**6), lambda count: iso(6)(count)[11:]),
    "millis": (pa.timestamp("ms", "UTC"), moment(3), iso(3, "Z")),
    "micros": (pa.timestamp("us", "UTC"), moment(6), iso(6, "Z")),
    "local": (pa.timestamp("ns"), moment(9), iso(9)),
    "nothing": (pa.string(), lambda: None, str),
    "tags": (pa.list_(pa.string()), lambda: some(word), as_json),
    "grid": (pa.list_(pa.list_(pa.int32())), lambda: some(lambda: some(integer(8))), as_json),
    "cart": (
        pa.list_(pa.struct([("sku", pa.string()), ("count", pa.int32())])),
        lambda: some(lambda: {"sku": maybe(word()), "count": maybe(rng.randrange(9))}),
        as_json,
    ),
    "labels": (
        pa.map_(pa.string(), pa.int32()),
        lambda: {word(): maybe(rng.randrange(9)) for _ in range(rng.randrange(5))},
        as_json,
    ),
    "user": (
        pa.struct([("id", pa.int64()), ("home", pa.struct([("city", pa.string())]))]),
        lambda: {"id": maybe(rng.randrange(50)), "home": maybe({"city": maybe(word())})},
        lambda user: "" if user == {"id": None, "home": None} else as_json(user),
    ),
}
PATHS = [("user", "id"), ("user", "home", "city"), ("tags", 0), ("tags", 2), ("grid", 1), ("grid", 1, 0),
         ("cart", 0, "sku"), ("cart", 1), ("labels", "é"), ("labels", "a.b")]

data = {name: [maybe(make()) for _ in range(ROWS)] for name, (_, make, _) in COLUMNS.items()}
table = pa.table({name: pa.array(data[name], kind) for name, (kind, _, _) in COLUMNS.items()})
table = table.add_column(0, pa.field("row", pa.int64(), nullable=False), [range(ROWS)])


def pick(value, path):
    for step in path:
        value = (value.get(step) if isinstance(value, dict) else (value[step:] or [None])[0]) if value else None
    is_null = value is None or value == {"sku": None, "count": None}
    return "" if is_null else value if isinstance(value, str) else as_json(value)


texts = {"row": list(map(str, range(ROWS)))}
texts |= {name: ["" if value is None else text(value) for value in data[name]] for name, (_, _, text) in COLUMNS.items()}
texts |= {".".join(map(str, path)): [pick(value, path[1:]) for value in data[path[0]]] for path in PATHS}
with open("expected.tsv", "w", encoding="utf-8") as out:
    out.writelines("\t".join(row) + "\n" for row in [list(texts), *zip(*texts.values())])


def arrow(name, rows=table, **options):
    small = dict(data_page_size=200, write_batch_size=40, write_statistics=False, store_schema=False)
    pq.write_table(rows, f"pyarrow-{name}.parquet", **small | options)


SOME = table.select(["row", "int64", "word", "url", "tags"])
DELTAS = dict.fromkeys(["row", "int32", "int64", "uint32", "uint64", "price", "micros"], "DELTA_BINARY_PACKED")
SPLIT = dict.fromkeys(["half", "float", "double", "date", "millis", "bytes"], "BYTE_STREAM_SPLIT")
TEXT = {"word": "DELTA_LENGTH_BYTE_ARRAY", "url": "DELTA_BYTE_ARRAY", "huge": "DELTA_BYTE_ARRAY",
        "uuid": "DELTA_BYTE_ARRAY", "flag": "RLE"}
arrow("snappy", row_group_size=100, dictionary_pagesize_limit=200)
arrow("encodings", compression="none", data_page_version="2.0", use_dictionary=False, store_decimal_as_integer=True,
      column_encoding=DELTAS | SPLIT | TEXT)
arrow("zstd", SOME, compression="zstd", data_page_version="2.0")
for codec in ["gzip", "brotli", "lz4"]:
    arrow(codec, SOME, compression=codec)
arrow("checksums", SOME, compression="none", write_page_checksum=True)
arrow("int96", table.select(["millis", "micros"]), use_deprecated_int96_timestamps=True)
arrow("empty", SOME.slice(0, 0))
arrow("unused", pa.table({"word": pa.DictionaryArray.from_arrays([2, None, 2, 1], ["unused", "", "b", "unused too"])}))
arrow("long", pa.table({"run": pa.array([row // 1000 for row in range(2_500_000)], pa.int32())}),
      row_group_size=10**7, data_page_size=10**6, max_rows_per_page=300_000, compression="zstd")
arrow("twins", pa.table([[1, 1, 1], [1, 2, 3], [1, 1, 1], [{"b": 1}, {"b": 2}, {"b": 3}], [1, 2, 3]],
                        names=["id", "id", "a.b", "a", "UserId"]))
arrow("crowded", pa.table({"items": pa.array([[None] * 2_000_000], pa.list_(pa.int8()))}), data_page_size=10**6)
arrow("early-key", pa.table({"row": [1, 2], "m": pa.array([{"a": 1}, {"b": 1}], pa.map_(pa.string(), pa.int8()))}),
      row_group_size=1, write_statistics=True)

# Ten days in order, over a change of Berlin's clocks. Each row group holds six hours, and says so.
minutes = range(10 * 24 * 6)
arrow("sorted", pa.table({
    "row": pa.array(minutes, pa.int32()),
    "time": pa.array([None if row == 700 else 1761177600000 + 600000 * row for row in minutes], pa.timestamp("ms", "UTC")),
}), row_group_size=36, write_statistics=True, write_page_checksum=True, use_dictionary=False, compression="none")

# Polars has no type for a UUID or a map.
polars.from_arrow(table.drop_columns(["uuid", "labels"])).write_parquet("polars.parquet", row_group_size=100)
for version in ["v1", "v2"]:
    copy = f"COPY (FROM 'pyarrow-snappy.parquet') TO 'duckdb-{version}.parquet' (PARQUET_VERSION {version})"
    subprocess.run(["duckdb", "-c", copy], check=True)
traps = """SELECT [1e308::DOUBLE FOR i IN range(60000)] AS wordy, MAP {'a': MAP {'x': 1}, 'b': MAP {'y': 2}} AS maps,
    [repeat(chr(1), 2796202)] AS fits, [repeat(chr(1), 2796203)] AS escaped,
    [repeat(chr(1), 16000000)] AS huge"""
subprocess.run(["duckdb", "-c", f"COPY ({traps}) TO 'duckdb-traps.parquet' (COMPRESSION zstd)"], check=True)


class Keys(encryption.KmsClient):
    def wrap_key(self, key, name):
        return base64.b64encode(key)


for name, is_footer_plain in [("encrypted", False), ("encrypted-column", True)]:
    config = encryption.EncryptionConfiguration("footer", column_keys={"key": ["word"]}, plaintext_footer=is_footer_plain)
    keys = encryption.CryptoFactory(lambda _: Keys()).file_encryption_properties(encryption.KmsConnectionConfig(), config)
    arrow(name, table.select(["row", "word"]).slice(0, 3), encryption_properties=keys)
