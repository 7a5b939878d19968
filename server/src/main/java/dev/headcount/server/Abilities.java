package dev.headcount.server;

import dev.headcount.rdb.RdbValue;
import dev.headcount.server.change.RdbValues;
import dev.headcount.server.command.Subcommands;
import dev.headcount.server.keyspace.Database;
import dev.headcount.server.keyspace.Keyspace;
import dev.headcount.server.value.Key;

/** What a server would make of another's keys and commands, told without starting one. */
public final class Abilities {
  public static final int DATABASES = Keyspace.DATABASES;

  private Abilities() {}

  /** Takes a name as Redis's statistics spell it, such as {@code pfadd} or {@code client|list}. */
  public static boolean hasCommand(String name) {
    String[] words = name.split("\\|", 2);
    return words.length == 2
        ? Subcommands.of(words[0]).contains(words[1])
        : Families.commands().stream().anyMatch(command -> command.name().equalsIgnoreCase(name));
  }

  /** What this key and value count towards the memory limit. */
  public static long memoryBytes(byte[] key, RdbValue value) {
    return Database.memoryBytes(new Key(key), RdbValues.put(value).value());
  }
}
