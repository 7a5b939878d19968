package dev.headcount.rdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads the keys of an RDB file, one at a time. The checksum comes last, so trust none of them
 * before {@link #next} has returned null.
 *
 * <p>It takes no byte past the file's end, where a replication stream goes on. So it has no buffer
 * of its own, and needs a buffered stream.
 */
public final class RdbReader {
  private static final int HEADER_BYTES = 9;

  /** The first with a checksum, from Redis 2.6. */
  private static final int OLDEST_VERSION = 5;

  /** Redis writes about ten, and one for each cached script. */
  private static final int MAX_METADATA = 100;

  private final Decoder in;
  private final Values values;
  private final Predicate<byte[]> isWanted;
  private final Map<String, String> metadata = new LinkedHashMap<>();
  private int database;
  private boolean hasEnded;

  /**
   * Reads the header.
   *
   * @param isWanted says by a key's name whether to read its value, or to pass it over
   * @param allocating told how many bytes a set, a compressed string or one of more than 1 MiB, is
   *     about to take, so that it can throw
   */
  public RdbReader(InputStream stream, Predicate<byte[]> isWanted, LongConsumer allocating)
      throws IOException {
    this.isWanted = isWanted;
    in = new Decoder(stream, allocating);
    String header = text(in.bytes(HEADER_BYTES));
    if (!header.matches("REDIS\\d{4}|VALKEY\\d{3}")) {
      throw new RdbException("this is not RDB data, which starts with REDIS or VALKEY");
    }
    int version = Integer.parseInt(header.replaceAll("\\D", ""));
    if (version < OLDEST_VERSION) {
      throw new RdbException("RDB version " + version + " is older than Redis 2.6");
    }
    values = new Values(in, version);
  }

  /**
   * The next key, even one that has expired, or null once the file has ended with the right
   * checksum.
   *
   * @throws RdbException if the file is cut or damaged, or has a type that we do not know
   */
  public @Nullable RdbEntry next() throws IOException {
    long expiresAt = RdbEntry.NEVER;
    while (!hasEnded) {
      int first = in.oneByte();
      switch (first) {
        case Opcode.EXPIRY_MILLIS -> expiresAt = Math.max(1, in.littleEndian(8));
        case Opcode.EXPIRY_SECONDS -> expiresAt = Math.max(1, 1000 * in.littleEndian(4));
        case Opcode.DATABASE -> database = (int) in.atMost(in.number(), Integer.MAX_VALUE);
        case Opcode.METADATA -> readMetadata();
        case Opcode.FREQUENCY -> in.oneByte();
        case Opcode.IDLE_TIME -> in.number();
        case Opcode.DATABASE_SIZES -> in.skipNumbers(2);
        case Opcode.SLOT_SIZES -> in.skipNumbers(3);
        case Opcode.FUNCTIONS -> in.skipString();
        case Opcode.KEY_METADATA -> values.skipKeyMetadata();
        case Opcode.MODULE_DATA -> {
          in.number();
          values.skipModuleFields();
        }
        case Opcode.END -> end();
        default -> {
          RdbEntry entry = entry(values.layoutOf(first), expiresAt);
          if (!Values.isEmptySet(entry.value())) {
            return entry;
          }
          expiresAt = RdbEntry.NEVER;
        }
      }
    }
    return null;
  }

  /** What the file has said of itself so far, such as {@code redis-ver} or {@code repl-id}. */
  public Map<String, String> metadata() {
    return Collections.unmodifiableMap(metadata);
  }

  private RdbEntry entry(Values.Layout layout, long expiresAt) throws IOException {
    byte[] key = in.string();
    return new RdbEntry(database, key, expiresAt, layout.read(isWanted.test(key)));
  }

  private void readMetadata() throws IOException {
    String name = text(in.string());
    if (metadata.size() < MAX_METADATA) {
      metadata.put(name, text(in.string()));
    } else {
      in.skipString();
    }
  }

  private void end() throws IOException {
    long expected = in.checksum();
    long found = in.littleEndian(8);
    // A Redis with "rdbchecksum no" writes zero.
    if (found != expected && found != 0) {
      throw new RdbException("the RDB data is damaged: its checksum is wrong");
    }
    hasEnded = true;
  }

  private static String text(byte[] bytes) {
    return new String(bytes, ISO_8859_1);
  }
}
