package dev.headcount.rdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Whole files as bytes and as lists, and entries as text that can be compared. */
final class Samples {
  private Samples() {}

  static RdbEntry entry(int database, String key, long expiresAt, RdbValue value) {
    return new RdbEntry(database, key.getBytes(ISO_8859_1), expiresAt, value);
  }

  static byte[] fileOf(List<RdbEntry> entries) throws IOException {
    var bytes = new ByteArrayOutputStream();
    var writer = new RdbWriter(bytes);
    writer.metadata("made-by", "a test");
    writer.expect(0, entries.size());
    for (RdbEntry entry : entries) {
      writer.write(entry);
    }
    writer.finish();
    return bytes.toByteArray();
  }

  static List<RdbEntry> entriesOf(byte[] file) throws IOException {
    return entriesOf(readerOf(new ByteArrayInputStream(file)));
  }

  static RdbReader readerOf(InputStream in) throws IOException {
    return new RdbReader(in, key -> true, bytes -> {});
  }

  static List<RdbEntry> entriesOf(RdbReader reader) throws IOException {
    List<RdbEntry> entries = new ArrayList<>();
    for (RdbEntry entry; (entry = reader.next()) != null; ) {
      entries.add(entry);
    }
    return entries;
  }

  static String describe(RdbEntry entry) {
    String key = new String(entry.key(), ISO_8859_1);
    return entry.database() + " " + key + " " + entry.expiresAt() + " " + describe(entry.value());
  }

  static String describe(RdbValue value) {
    if (value instanceof RdbValue.Text text) {
      return "string " + HexFormat.of().formatHex(text.bytes());
    }
    if (value instanceof RdbValue.Members set) {
      return "set " + set.members().stream().map(HexFormat.of()::formatHex).sorted().toList();
    }
    return value.type();
  }
}
