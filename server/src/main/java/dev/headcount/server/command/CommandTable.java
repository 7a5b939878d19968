package dev.headcount.server.command;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.headcount.server.protocol.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds a command by its name in any letter case, without making a string of it. */
final class CommandTable {
  private static final int SLOTS = 1024;
  private static final int MAX_NAME_BYTES = 32;

  private final List<Command> all;
  private final @Nullable Command[] commands = new Command[SLOTS];
  private final byte[][] names = new byte[SLOTS][];

  CommandTable(List<Command> all) {
    this.all = all;
    for (Command command : all) {
      byte[] name = command.name().getBytes(US_ASCII);
      int slot = slotOf(name, 0, name.length);
      commands[slot] = command;
      names[slot] = name;
    }
  }

  List<Command> all() {
    return all;
  }

  /** The command that this part of a request names, or null. */
  @Nullable Command find(Request request, int index) {
    int length = request.length(index);
    return length == 0 || length > MAX_NAME_BYTES
        ? null
        : commands[slotOf(request.buffer(), request.offset(index), length)];
  }

  private int slotOf(byte[] bytes, int offset, int length) {
    int hash = (bytes[offset] | 0x20) * 131 + (bytes[offset + length / 2] | 0x20) * 17;
    int slot = (hash + (bytes[offset + length - 1] | 0x20) * 5 + length) & (SLOTS - 1);
    while (commands[slot] != null && !matches(names[slot], bytes, offset, length)) {
      slot = (slot + 1) & (SLOTS - 1);
    }
    return slot;
  }

  private static boolean matches(byte[] name, byte[] bytes, int offset, int length) {
    if (name.length != length) {
      return false;
    }
    for (int i = 0; i < length; i++) {
      // Only a letter has the bit 0x40, which lets its case bit 0x20 differ.
      if (((bytes[offset + i] ^ name[i]) & ~(name[i] >> 1 & 0x20)) != 0) {
        return false;
      }
    }
    return true;
  }
}
