package dev.headcount.remote;

/**
 * A string on its way to a server.
 *
 * @param life milliseconds until it expires, or {@link Merges#FOR_EVER}
 */
@SuppressWarnings("ArrayRecordComponent") // Entries are passed along, never compared.
record StringEntry(byte[] key, byte[] value, long life) {}
