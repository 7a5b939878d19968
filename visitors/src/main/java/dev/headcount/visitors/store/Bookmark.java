package dev.headcount.visitors.store;

import java.nio.ByteBuffer;

/**
 * How far some content has been counted, whatever file held it.
 *
 * @param id names this content as it grows
 * @param head the hash of its first line, by which it is looked up
 * @param length the number of bytes counted
 * @param checksum the CRC-32C of those bytes
 * @param probes the CRC-32Cs of ever longer beginnings, four bytes each
 */
public record Bookmark(long id, long head, long length, int checksum, ByteBuffer probes) {}
